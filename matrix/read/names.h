// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

#include "matrix/yaml/node.h"
#include "support/regex.h"

// Text that takes no references: names, patterns and regular expressions. Each function throws
// UserError at the node.
namespace assay::matrix {

/// The key of an entry that defines a `what`: "suite", "build" or "plan".
std::string read_name(const yaml::Node& entry, std::string_view what);

/// As `read_name`, for an "axis" or a "field": references join those with dots, so they hold none.
std::string read_undotted_name(const yaml::Node& entry, std::string_view what);

/// Checks the name of an axis value, which is written at `span`.
void check_value_name(std::string_view name, const yaml::Source& source, yaml::Span span);

bool is_variable_name(std::string_view name);
bool is_cmake_variable_name(std::string_view name);

/// Text, perhaps empty, without a reference.
std::string read_literal(const yaml::Node& node);

/// One pattern for `glob_match`, or a list of them.
Strings read_patterns(const yaml::Node& node);

Regex read_regex(const yaml::Node& node);

}  // namespace assay::matrix
