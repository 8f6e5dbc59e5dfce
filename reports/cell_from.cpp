// SPDX-License-Identifier: Apache-2.0
#include "reports/cell_from.h"

#include <fmt/format.h>

#include <cstdint>
#include <map>

namespace assay::reports {
namespace {

/// Settings that the project file has a use for come first, one by one. The others are listed by
/// their reason, at most `most` names for each.
Strings unmapped_lines(const matrix::Mapping& mapping, std::size_t most) {
  Strings lines;
  std::map<std::string, Strings> aliens;
  for (const auto& entry : mapping.unmapped) {
    if (entry.is_alien) {
      aliens[entry.reason].push_back(entry.name);
    } else {
      lines.push_back(fmt::format("{}{}{}: {}", entry.name, entry.value.empty() ? "" : "=",
                                  entry.value, entry.reason));
    }
  }
  for (const auto& [reason, names] : aliens) {
    lines.push_back(fmt::format("{}: {}", list_some(names, most), reason));
  }
  return lines;
}

std::string line_numbers(const std::vector<int>& lines) {
  Strings numbers;
  for (const int line : lines) numbers.push_back(std::to_string(line));
  return (lines.size() == 1 ? "line " : "lines ") + list_some(numbers, 10);
}

std::string defaults_line(const matrix::Mapping& mapping) {
  return matrix::to_string(mapping.defaults) + ": no setting decides, so the first possible value";
}

std::string not_followed_line(const matrix::Settings& settings) {
  return line_numbers(settings.not_followed) +
         ": not followed, so any setting made before may have been changed";
}

/// Breaks a long list between words, and lines the rest up below its start.
std::string wrapped(std::string_view text) {
  constexpr std::size_t width = 86;
  std::string result;
  while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
    const auto blank = text.rfind(' ', width);
    result += fmt::format("{}\n{:13}", text.substr(0, blank), "");
    text.remove_prefix(blank + 1);
  }
  return result.append(text);
}

}  // namespace

std::string mapping_text(const matrix::Settings& settings, const matrix::Mapping& mapping,
                         const Style& style) {
  std::string text =
      style.status("Cell", mapping.cell.id() + ", from " + settings.file, Tone::good);
  const auto add = [&](std::string_view verb, const std::string& line, Tone tone) {
    text += style.status(verb, wrapped(line), tone);
  };
  for (const auto& line : mapping.mapped) add("Mapped", line, Tone::plain);
  if (!mapping.defaults.empty()) add("Assumed", defaults_line(mapping), Tone::warning);
  for (const auto& line : unmapped_lines(mapping, SIZE_MAX)) add("Not mapped", line, Tone::warning);
  if (!settings.not_followed.empty()) add("Not read", not_followed_line(settings), Tone::warning);
  if (!settings.skipped.empty()) {
    add("Not read", line_numbers(settings.skipped) + ": has a '=', but is no assignment",
        Tone::warning);
  }
  return text;
}

Strings mapping_notes(const matrix::Settings& settings, const matrix::Mapping& mapping) {
  Strings notes;
  const auto add = [&](std::string_view verb, const std::string& line) {
    notes.push_back(fmt::format("{} {}: {}", verb, settings.file, line));
  };
  if (!mapping.defaults.empty()) add("assumed for", defaults_line(mapping));
  for (const auto& line : unmapped_lines(mapping, 8)) add("not mapped from", line);
  if (!settings.not_followed.empty()) add("not read in", not_followed_line(settings));
  return notes;
}

}  // namespace assay::reports
