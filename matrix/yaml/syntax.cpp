// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.h"

namespace assay::matrix::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

}  // namespace

std::size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

std::size_t block_length(const Source& source, std::size_t offset) {
  const std::string_view first = source.line_at(offset);
  const std::size_t depth = indentation(first);
  // A value on a line of its own may go on at the same depth.
  const bool starts_line = source.line_start(offset) + depth == offset;
  const std::size_t least = starts_line ? std::max<std::size_t>(depth, 1) : depth + 1;
  std::size_t end = source.line_start(offset) + first.size() + 1;
  while (end < source.text().size()) {
    const std::string_view line = source.line_at(end);
    if (!trim(line).empty() && indentation(line) < least) break;
    end += line.size() + 1;
  }
  return end - offset;
}

Span quoted_span(const Source& source, std::size_t offset) {
  const std::string_view text = source.from(offset);
  const char quote = text[0];
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (quote == '"' ? text[i] == '\\' : text.substr(i).starts_with("''")) {
      ++i;
    } else if (text[i] == quote) {
      if (contains(text.substr(0, i), "\n") && i >= block_length(source, offset)) break;
      return {.offset = offset, .length = i + 1};
    }
  }
  source.fail({.offset = offset}, fmt::format("this quote {} is never closed", quote),
              "close it; quoted text that goes on in the next line must be indented there");
}

std::size_t skip_anchor(const Source& source, std::size_t offset) {
  if (!source.from(offset).starts_with('&')) return offset;
  const std::string_view text = source.text();
  offset += token_span(source, offset).length;
  while ((offset = text.find_first_not_of(" \t\n", offset)) != npos && text[offset] == '#') {
    offset = text.find('\n', offset);
  }
  return std::min(offset, text.size());
}

Span token_span(const Source& source, std::size_t offset) {
  const std::string_view rest = source.from(offset);
  if (rest.starts_with('[') || rest.starts_with('{')) return {.offset = offset};
  return {.offset = offset, .length = std::min(rest.find_first_of(" \t\n,]}", 1), rest.size())};
}

Span span_before(const Source& source, std::size_t offset) {
  const auto last = source.text().substr(0, offset).find_last_not_of(" \t\n");
  return {.offset = last == npos ? 0 : last};
}

Span scalar_span(const Source& source, std::size_t offset, std::string_view value) {
  const std::string_view rest = source.from(offset);
  if (rest.starts_with('"') || rest.starts_with('\'')) return quoted_span(source, offset);
  if (rest.empty() || rest.starts_with(value)) return {.offset = offset, .length = value.size()};
  return {.offset = offset, .length = block_length(source, offset)};
}

std::string_view null_word_at(const Source& source, std::size_t offset, bool is_key) {
  const std::string_view rest = source.from(offset);
  const std::string_view word = trim(rest.substr(0, rest.find_first_of("\n,]}:#")));
  if (word != "~" && word != "null" && word != "Null" && word != "NULL") return {};
  const bool before_colon = trim(rest.substr(word.size())).starts_with(':');
  return before_colon && !is_key ? std::string_view() : word;
}

}  // namespace assay::matrix::yaml
