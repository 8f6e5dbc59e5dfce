// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/syntax.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/regex.h"
#include "support/text.h"

namespace assay::matrix::yaml {
namespace {

constexpr auto npos = std::string_view::npos;

std::size_t indentation(std::string_view line) {
  return std::min(line.find_first_not_of(' '), line.size());
}

/// The length of the line at `offset` and of those that continue it, which are indented further.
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

/// A mistake that people often make, recognised in one line. Group 1 is what to point at.
struct Mistake {
  Regex pattern;
  const char* cause;
  const char* hint;
};

const std::vector<Mistake>& common_mistakes() {
  static const std::vector<Mistake> mistakes = {
      {Regex(R"(^[ -]*(\t)[ \t]*[^ \t#])"), "a tab cannot indent YAML", "indent with spaces"},
      {Regex(R"(^[ ]*([\x{A0}\x{2000}-\x{200B}\x{202F}\x{3000}]))"),
       "this character looks like a space, but is not one", "indent with plain spaces"},
      {Regex(R"(^(<{7}|={7}|>{7}))"), "the file has an unresolved merge conflict",
       "keep one side and remove the markers"},
      {Regex(R"(^(?:[ -]*|[^"'#]*?:[ ]+)[\[{](?:[^"']|"[^"]*"|'[^']*')*?(\$\{\{[^}]*\}*))"),
       "a reference inside [...] or {...} needs quotes",
       "put double quotes around the whole value, as in [\"${{ source.dir }}/a\"]"},
      {Regex(R"(^[ -]*[\w.-]+:[ ]+((?:"[^"]*"|'[^']*')[ ]*[^ #,\]}'].*))"),
       "text goes on after the closing quote",
       "put the whole value in the other kind of quotes, or write it below a '>-'"},
      {Regex(R"(^[ -]*[\w.-]+:[ ]+[^ "'\[{&#][^#]*?(:)(?: |$))"),
       "a colon and a space cannot stand in text without quotes",
       "put quotes around the whole value, or start the next key on its own line"},
      {Regex(R"(^[ ]*([\w.-]+(?::[^ ]|[ ]*=)[^:]*)$)"), "this line is not of the form 'KEY: VALUE'",
       "write a colon and a space after the key"},
  };
  return mistakes;
}

/// Throws if the line that starts at `start` shows a known mistake.
void diagnose_line(const Source& source, std::size_t start) {
  static const Regex opening_quote(R"(^(?:[ -]*|[^"'#]*[:,\[{][ ]*)(["']))");
  const std::string_view line = source.line_at(start);
  const auto offset_of = [&](std::string_view part) {
    return start + static_cast<std::size_t>(part.data() - line.data());
  };
  if (const auto match = opening_quote.first(line)) quoted_span(source, offset_of(match->at(1)));
  for (const Mistake& mistake : common_mistakes()) {
    if (const auto match = mistake.pattern.first(line)) {
      source.fail({.offset = offset_of(match->at(1)), .length = match->at(1).size()}, mistake.cause,
                  mistake.hint);
    }
  }
}

}  // namespace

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

void fail_syntax(const Source& source, std::size_t progress, std::size_t offset,
                 std::string_view message) {
  offset = std::min(offset, source.text().size() - 1);
  const Span token = token_span(source, offset);
  if (contains(message, "anchor is not defined") || contains(message, "alias")) {
    source.fail(token, "this alias names no anchor that stands before it",
                "put quotes around text that starts with '*'");
  }
  if (contains(message, "escape") || contains(message, "hex")) {
    source.fail(span_before(source, offset), "bad escape in double quotes",
                "use single quotes, in which a backslash is ordinary text");
  }
  // The mistake is most often in the line where the parser stopped, else in one that led there.
  const std::size_t last = source.line_start(offset);
  for (auto at = source.line_start(std::min(progress, offset)); at <= last;) {
    diagnose_line(source, at);
    at += source.line_at(at).size() + 1;
  }
  if (contains(message, "flow not found") || contains(message, "flow end")) {
    source.fail(token, "brackets or braces do not match, or a comma is missing between them",
                "close each '[' and '{', and put quotes around text that holds one");
  }
  source.fail(token, fmt::format("bad YAML: {}", message),
              "entries of one map or list start in the same column, and text that starts with "
              "punctuation needs quotes");
}

}  // namespace assay::matrix::yaml
