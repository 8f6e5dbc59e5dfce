// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <string_view>

namespace assay::reports {

enum class Tone { plain, good, warning, bad };

/// How text for a terminal or a log is laid out. Colour only repeats what a word says.
struct Style {
  bool colour = false;
  /// What a printed `assay show` or `assay repro` needs to find this run, such as " -C dir".
  std::string location_flags;

  std::string paint(std::string_view text, Tone tone) const;

  /// "       Built 4 builds\n": a verb at the right of a margin, and its text.
  std::string status(std::string_view verb, std::string_view text, Tone tone) const;
};

/// "  seeds  A=1\n", with further lines of `text` below the first. Empty if `text` is.
std::string labelled(std::string_view label, std::string_view text);

/// Each line of `text` after `prefix`, and ended.
std::string indented(std::string_view text, std::string_view prefix);

/// Whole lines from the start, or from the end, of a text.
std::string first_lines(std::string_view text, std::size_t count);
std::string last_lines(std::string_view text, std::size_t count);

}  // namespace assay::reports
