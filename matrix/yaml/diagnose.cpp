// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/diagnose.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "matrix/yaml/syntax.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay::matrix::yaml {
namespace {

/// A mistake that people often make, recognised in one line. Group 1 is what to point at.
struct Mistake {
  Regex pattern;
  const char* cause;
  const char* hint;
};

const std::vector<Mistake>& common_mistakes() {
  static const std::vector<Mistake> mistakes = {
      {Regex(R"(^[ -]*(\t)[ \t]*[^ \t#])"), "a tab cannot indent YAML", "indent with spaces"},
      {Regex(R"(^[ -]*(?:[\w.-]+:[ ]*)?([\x{A0}\x{2000}-\x{200B}\x{202F}\x{3000}]))"),
       "this character looks like a space, but is not one", "replace it with a plain space"},
      {Regex("^(```.*)"), "this line is a Markdown fence, not YAML", "remove both fences"},
      {Regex(R"(^(<{7}|={7}|>{7}))"), "the file has an unresolved merge conflict",
       "keep one side and remove the markers"},
      {Regex(R"(^[ -]*[\w.-]+:[ ]+((?:"[^"]*"|'[^']*')[ ]*[^ #,\]}'].*))"),
       "text goes on after the closing quote",
       "put the whole value in the other kind of quotes, or write it below a '>-'"},
      {Regex(R"(^[ -]*[\w.-]+:[ ]+[^ "'\[{&#][^#]*?(:)(?: |$))"),
       "a colon and a space cannot stand in text without quotes",
       "put quotes around the whole value, or start the next key on its own line"},
      {Regex(R"(^[ ]*(\w[\w.-]*(?::[^ ]|[ ]*=|[ ]+[^ :])[^:]*)$)"),
       "this line is not of the form 'KEY: VALUE'", "write a colon and a space after the key"},
  };
  return mistakes;
}

/// Throws if the parser stopped at the braces of a reference, which it takes for a map's.
void diagnose_reference(const Source& source, std::size_t offset) {
  if (offset == 0 || !source.from(offset - 1).starts_with("${{")) return;
  const auto close = source.from(offset).find("}}");
  source.fail({.offset = offset - 1, .length = close == std::string_view::npos ? 3 : close + 3},
              "a reference inside [...] or {...} needs quotes",
              R"(put double quotes around the whole value, as in ["${{ source.dir }}/a"])");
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

/// Throws if a line from the one at `first` to the one at `last` shows a known mistake.
void diagnose_lines(const Source& source, std::size_t first, std::size_t last) {
  static const Regex starts_block_of_text(R"([:-] +[|>][-+\d]* *(?:#.*)?$)");
  for (std::size_t at = source.line_start(first); at <= last;) {
    diagnose_line(source, at);
    const std::string_view line = source.line_at(at);
    const std::size_t end = at + line.size();
    at = end + (starts_block_of_text.found_in(line) ? block_length(source, end) : 1);
  }
}

}  // namespace

void fail_syntax(const Source& source, const Stop& stop) {
  const auto& [message, stopped_at, progress, bracket] = stop;
  const std::size_t offset = std::min(stopped_at, source.text().size() - 1);
  const Span token = token_span(source, offset);
  if (contains(message, "anchor is not defined") || contains(message, "alias")) {
    source.fail(token, "this alias names no anchor that stands before it",
                "put quotes around text that starts with '*'");
  }
  if (contains(message, "escape") || contains(message, "hex")) {
    source.fail(span_before(source, offset), "bad escape in double quotes",
                "use single quotes, in which a backslash is ordinary text");
  }
  diagnose_reference(source, offset);
  diagnose_lines(source, std::min(progress, offset), offset);
  if (contains(message, "flow not found") && bracket) {
    source.fail({.offset = *bracket},
                fmt::format("this '{}' is not closed, or a comma is missing before line {}",
                            source.text()[*bracket], source.place(token).line),
                "close it, and put quotes around text that holds ': ', a bracket or a brace");
  }
  if (contains(message, "flow end")) {
    source.fail(token, "this closes a bracket or a brace that is not open",
                "remove it, or put the text in quotes");
  }
  if (contains(message, "illegal map value") || contains(message, "end of map not found") ||
      contains(message, "end of sequence not found")) {
    const std::size_t start = source.line_start(offset) + indentation(source.line_at(offset));
    if (progress < start) {
      source.fail(token_span(source, start), "this line does not line up with those before it",
                  "entries of one map or list start in the same column");
    }
  }
  source.fail(token, fmt::format("bad YAML: {}", message),
              "put quotes around text that starts with punctuation");
}

}  // namespace assay::matrix::yaml
