// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "matrix/limits.h"
#include "support/characters.h"
#include "support/encoding.h"
#include "support/text.h"

namespace assay::matrix::yaml {
namespace {

/// Every template keeps a copy of its line, so a very long one is cut.
constexpr std::size_t most_bytes_shown = 400;

int width_of(std::string_view text) {
  return static_cast<int>(count_characters(text));
}

}  // namespace

Source::Source(std::string_view bytes, std::string file_name) : file_name_(std::move(file_name)) {
  if (bytes.size() > limits::file_bytes) {
    throw UserError(
        {.place = {.file = file_name_, .line = 1, .column = 1},
         .cause = fmt::format("the file is larger than {} KiB", limits::file_bytes / limits::kib),
         .hint = "is this the project file?"});
  }
  text_ = decode_text(bytes);
  // yaml-cpp would skip a further mark without counting it, and every place would be off.
  while (text_.starts_with("\xEF\xBB\xBF")) text_.erase(0, 3);
  if (!text_.ends_with('\n')) text_ += '\n';
  for (std::size_t at = 0; at < text_.size(); at = text_.find('\n', at) + 1) {
    line_starts_.push_back(at);
  }
  for (const std::size_t start : line_starts_) check_line(start);
}

void Source::check_line(std::size_t start) const {
  const std::string_view line = line_at(start);
  const std::string clean = printable(line);
  if (clean != line) {
    const auto bad =
        static_cast<std::size_t>(std::ranges::mismatch(line, clean).in1 - line.begin());
    const auto byte = static_cast<unsigned char>(text_[start + bad]);
    fail({.offset = start + bad},
         fmt::format("byte 0x{:02X} is {}", byte,
                     byte < 0x80 ? "a control character, not text" : "not UTF-8 text"),
         "a project file is YAML, saved as UTF-8");
  }
  if (line.size() > limits::line_bytes) {
    fail({.offset = start},
         fmt::format("this line is longer than {} KiB", limits::line_bytes / limits::kib),
         "break it into several lines");
  }
}

std::string_view Source::from(std::size_t offset) const {
  return text().substr(std::min(offset, text_.size()));
}

std::size_t Source::line_index(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(line_starts_, offset);
  return static_cast<std::size_t>(next - line_starts_.begin()) - 1;
}

std::size_t Source::line_start(std::size_t offset) const {
  return line_starts_[line_index(offset)];
}

std::string_view Source::line_at(std::size_t offset) const {
  const std::string_view rest = from(line_start(offset));
  return rest.substr(0, rest.find('\n'));
}

Place Source::place(Span span) const {
  const std::string_view line = line_at(span.offset);
  const auto before = std::min(span.offset - line_start(span.offset), line.size());
  return {.file = file_name_,
          .line = static_cast<int>(line_index(span.offset)) + 1,
          .column = width_of(line.substr(0, before)) + 1,
          .length = std::max(1, width_of(line.substr(before, span.length))),
          .text = printable(shorten(line, most_bytes_shown))};
}

void Source::fail(Span span, std::string cause, std::string hint) const {
  // Causes quote the file, where an escape such as "\e" can spell any character.
  cause = replace_all(printable(cause), "\n", "\\n");
  hint = replace_all(printable(hint), "\n", "\\n");
  throw UserError({.place = place(span), .cause = std::move(cause), .hint = std::move(hint)});
}

}  // namespace assay::matrix::yaml
