// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "ci/record/run.h"

// The JSON form of records, which the database stores and reports quote. A key that is missing
// reads as its default, so keys may be added; none may be renamed.
namespace assay::ci {

using Json = nlohmann::ordered_json;

/// Defined for Machine, Build, Failure, Timing and Verification.
template <typename Record>
Json to_json(const Record& record);

/// On one line, without the members that have their default.
template <typename Record>
std::string to_json_text(const Record& record);

/// Appends it on one line with every member but an unknown time, and null for empty text. Much
/// quicker than a Json.
void append_json(std::string& text, const Result& result);

/// Throws WorkError if the text is not such a record.
template <typename Record>
Record from_json_text(std::string_view text);

Json values_to_json(const matrix::AxisValues& values);

/// As text, with invalid UTF-8 replaced. An `indent` of -1 gives one line.
std::string dump(const Json& json, int indent);

}  // namespace assay::ci
