// SPDX-License-Identifier: Apache-2.0
#include "reports/problem.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/encoding.h"
#include "support/secrets.h"
#include "support/text.h"

namespace assay::reports {

std::string problem_text(const Problem& problem, const Style& style) {
  constexpr std::size_t longest_line = 200;
  const Place& place = problem.place;
  std::string where = place.file.empty() ? "assay" : place.file;
  if (place.line > 0) where += fmt::format(":{}", place.line);
  if (place.column > 0) where += fmt::format(":{}", place.column);
  std::string text = fmt::format("{}: {} {}\n", printable(where), style.paint("error:", Tone::bad),
                                 printable(problem.cause));
  const auto column = static_cast<std::size_t>(place.column);
  if (!trim(place.text).empty() && column > 0 && column <= longest_line) {
    const std::string line =
        shorten(replace_all(Masker().mask(printable(place.text)), "\t", " "), longest_line);
    const auto length =
        std::min(static_cast<std::size_t>(std::max(place.length, 1)), longest_line + 1 - column);
    text +=
        fmt::format("{:>5} | {}\n      | {}{}\n", place.line, line, std::string(column - 1, ' '),
                    style.paint("^" + std::string(length - 1, '~'), Tone::bad));
  }
  if (!problem.hint.empty()) text += "hint: " + printable(problem.hint) + "\n";
  return text;
}

}  // namespace assay::reports
