// SPDX-License-Identifier: Apache-2.0
#include "release/backports/left_out.h"

#include "support/encoding.h"
#include "support/errors.h"
#include "support/regex.h"
#include "support/text.h"
#include "support/units.h"

namespace assay::release::backports {

LeftOutList parse_left_out(std::string_view bytes, const std::string& file) {
  static const Regex comment(R"(^#(?:\D|$))");
  static const Regex entry(R"(^(#\d{1,9}|[0-9a-fA-F]{7,40})(?:[\s:,][\s:,#-]*(.*))?$)");
  if (bytes.size() > largest_left_out_list) {
    throw UserError({.place = {.file = file},
                     .cause = "the list is larger than " + format_size(largest_left_out_list),
                     .hint = "check that it is the right file"});
  }
  const std::string text = printable(decode_text(bytes));
  LeftOutList list{.file = file};
  int number = 0;
  for (const auto whole : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole);
    if (line.empty() || comment.found_in(line)) continue;
    const auto match = entry.first(line);
    if (match && !(*match)[2].empty()) {
      list.entries.push_back({to_lower((*match)[1]), std::string((*match)[2]), number});
      continue;
    }
    const std::string word = shorten(line.substr(0, line.find_first_of(" \t")), 60);
    throw UserError(
        {.place = {.file = file,
                   .line = number,
                   .column = 1,
                   .length = static_cast<int>(word.size()),
                   .text = shorten(line, 200)},
         .cause = match ? "no reason is given for leaving out " + word
                        : "'" + word + "' is neither a commit's id nor a pull request's number",
         .hint = "write 7 or more digits of the id, or #NUMBER, and then the reason"});
  }
  return list;
}

}  // namespace assay::release::backports
