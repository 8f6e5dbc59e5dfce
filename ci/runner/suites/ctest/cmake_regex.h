// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string_view>

#include "support/regex.h"

namespace assay::ci {

/// Matches what CMake's own engine does: `.` takes a line end, `^` and `$` are the ends of the
/// whole text, braces are ordinary, and a backslash only makes the next character literal. Nothing
/// for a pattern that cannot be compiled, which CMake never matches.
std::optional<Regex> cmake_regex(std::string_view pattern);

/// The text to match it against. CMake matches bytes, so each becomes a character of its own.
std::string bytes_as_characters(std::string_view bytes);

}  // namespace assay::ci
