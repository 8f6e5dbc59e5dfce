// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"

// The syntax of a makefile's lines.
namespace assay::matrix::make {

struct Line {
  std::string text;  ///< With continuations joined, and with its comment.
  int number = 0;    ///< Of its first part.
};

/// The lines of a pasted file, without `>` quoting and the backticks around code.
std::vector<Line> pasted_lines(std::string_view bytes);

std::string without_comment(std::string_view text);

/// The position after the reference that starts with the `$` at `dollar`; npos if it is not closed.
std::size_t end_of_reference(std::string_view text, std::size_t dollar);

/// Splits at the commas outside `brackets`, such as "()". The last of `most` parts takes the rest.
std::vector<std::string_view> split_arguments(std::string_view text, std::string_view brackets,
                                              std::size_t most);

Strings words_of(std::string_view text);

std::string_view without_indent(std::string_view text);

/// The first word, and what follows it and its blanks.
std::pair<std::string_view, std::string_view> split_word(std::string_view text);

struct Assignment {
  std::string_view name;
  char kind = '=';  ///< The operator's first character.
  std::string_view value;
};

std::optional<Assignment> parse_assignment(std::string_view text);

/// The two sides of `(a,b)` or of `"a" "b"`.
std::optional<std::pair<std::string_view, std::string_view>> parse_comparison(
    std::string_view text);

}  // namespace assay::matrix::make
