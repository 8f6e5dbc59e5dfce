// SPDX-License-Identifier: Apache-2.0
#include "reports/style.h"

#include <fmt/format.h>

#include <array>

#include "support/text.h"

namespace assay::reports {
namespace {

constexpr std::size_t longest_line = 400;

Strings short_lines(std::string_view text) {
  Strings lines;
  for (const auto line : split_lines(text)) lines.push_back(shorten(line, longest_line));
  while (!lines.empty() && trim(lines.back()).empty()) lines.pop_back();
  return lines;
}

}  // namespace

std::string Style::paint(std::string_view text, Tone tone) const {
  constexpr std::array codes = {"1", "1;32", "1;33", "1;31"};
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), text);
}

std::string Style::status(std::string_view verb, std::string_view text, Tone tone) const {
  return fmt::format("{} {}\n", paint(fmt::format("{:>12}", verb), tone), text);
}

std::string labelled(std::string_view label, std::string_view text) {
  std::string result;
  for (const auto line : split_lines(text)) {
    result += line.empty() ? "\n" : fmt::format("{:>8}  {}\n", result.empty() ? label : "", line);
  }
  return result;
}

std::string indented(std::string_view text, std::string_view prefix) {
  std::string result;
  for (const auto line : split_lines(text)) {
    result.append(line.empty() ? "" : prefix).append(line).append("\n");
  }
  return result;
}

std::string first_lines(std::string_view text, std::size_t count) {
  Strings lines = short_lines(text);
  if (lines.size() > count) {
    lines.resize(count);
    lines.emplace_back("...");
  }
  return join(lines, "\n");
}

std::string last_lines(std::string_view text, std::size_t count) {
  Strings lines = short_lines(text);
  if (lines.size() > count) {
    lines.erase(lines.begin() + 1, lines.end() - static_cast<std::ptrdiff_t>(count));
    lines.front() = "...";
  }
  return join(lines, "\n");
}

}  // namespace assay::reports
