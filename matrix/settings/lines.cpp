// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/lines.h"

#include <algorithm>

#include "support/encoding.h"
#include "support/regex.h"

namespace assay::matrix::make {
namespace {

constexpr std::string_view blanks = " \t\n";
constexpr auto npos = std::string_view::npos;

std::string_view without_trailing(std::string_view text, std::string_view characters) {
  return text.substr(0, text.find_last_not_of(characters) + 1);
}

std::string_view without_markup(std::string_view line) {
  static const Regex quoting("^(?: *>)+ ?");
  if (const auto match = quoting.first(line)) line.remove_prefix(match->front().size());
  const std::string_view code = trim(line);
  if (!code.starts_with('`') && !code.ends_with("```")) return line;
  return without_trailing(code.substr(std::min(code.find_first_not_of('`'), code.size())), "`");
}

/// Halves the backslashes that end `text`. True if one was left over, to escape what follows.
bool halve_backslashes(std::string& text) {
  const std::size_t count = text.size() - without_trailing(text, "\\").size();
  text.resize(text.size() - count + count / 2);
  return count % 2 == 1;
}

/// Takes `"text"` or `'text'` off the front.
std::optional<std::string_view> take_quoted(std::string_view& text) {
  if (!text.starts_with('"') && !text.starts_with('\'')) return std::nullopt;
  const auto end = text.find(text.front(), 1);
  if (end == npos) return std::nullopt;
  const std::string_view inside = text.substr(1, end - 1);
  text = without_indent(text.substr(end + 1));
  return inside;
}

}  // namespace

std::vector<Line> pasted_lines(std::string_view bytes) {
  // Web pages and mail programs put no-break spaces for blanks.
  const std::string text = replace_all(printable(decode_text(bytes)), "\u00A0", " ");
  std::vector<Line> lines;
  bool continues = false;
  int number = 0;
  for (const std::string_view pasted : split_lines(text)) {
    ++number;
    std::string part(without_markup(pasted));
    if (continues) {
      std::string& start = lines.back().text;
      start.resize(without_trailing(start, blanks).size());
      part = " " + std::string(without_indent(part));
    } else {
      lines.push_back({.number = number});
    }
    continues = (part.size() - without_trailing(part, "\\").size()) % 2 == 1;
    if (continues) halve_backslashes(part);
    lines.back().text += part;
  }
  return lines;
}

std::string without_comment(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '#' && !halve_backslashes(result)) break;
    const std::size_t end = text[at] == '$' ? end_of_reference(text, at) : at + 1;
    result += text.substr(at, end - at);
    at = end;
  }
  return result;
}

std::size_t end_of_reference(std::string_view text, std::size_t dollar) {
  if (dollar + 1 == text.size()) return text.size();
  const char open = text[dollar + 1];
  if (open != '(' && open != '{') return dollar + 2;
  const char close = open == '(' ? ')' : '}';
  int depth = 0;
  for (std::size_t at = dollar + 1; at < text.size(); ++at) {
    if (text[at] == open) ++depth;
    if (text[at] == close && --depth == 0) return at + 1;
  }
  return npos;
}

std::vector<std::string_view> split_arguments(std::string_view text, std::string_view brackets,
                                              std::size_t most) {
  std::vector<std::string_view> parts;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && parts.size() + 1 < most; ++at) {
    if (text[at] == brackets.front()) ++depth;
    if (text[at] == brackets.back()) --depth;
    if (text[at] != ',' || depth > 0) continue;
    parts.push_back(text.substr(start, at - start));
    start = at + 1;
  }
  parts.push_back(text.substr(start));
  return parts;
}

Strings words_of(std::string_view text) {
  Strings words;
  for (auto next = split_word(text); !next.first.empty(); next = split_word(next.second)) {
    words.emplace_back(next.first);
  }
  return words;
}

std::string_view without_indent(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(blanks), text.size()));
}

std::pair<std::string_view, std::string_view> split_word(std::string_view text) {
  text = without_indent(text);
  const std::string_view word = text.substr(0, text.find_first_of(blanks));
  return {word, without_indent(text.substr(word.size()))};
}

std::optional<Assignment> parse_assignment(std::string_view text) {
  text = without_indent(text);
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = without_indent(text.substr(at));
    for (const std::string_view sign : {"=", ":=", "::=", "?=", "+=", "!="}) {
      if (at == 0 || !rest.starts_with(sign)) continue;
      return Assignment{.name = text.substr(0, at),
                        .kind = sign.front(),
                        .value = without_indent(rest.substr(sign.size()))};
    }
    if (contains(" \t:=", text.substr(at, 1))) break;
    at = text[at] == '$' ? end_of_reference(text, at) : at + 1;
  }
  return std::nullopt;
}

std::optional<std::pair<std::string_view, std::string_view>> parse_comparison(
    std::string_view text) {
  if (!text.starts_with('(')) {
    const auto left = take_quoted(text);
    const auto right = take_quoted(text);
    if (!left || !right) return std::nullopt;
    return std::pair(*left, *right);
  }
  const std::size_t end = end_of_reference("$" + std::string(text), 0);
  if (end == npos) return std::nullopt;
  const auto sides = split_arguments(text.substr(1, end - 3), "()", 2);
  if (sides.size() != 2) return std::nullopt;
  return std::pair(without_trailing(sides[0], blanks), without_indent(sides[1]));
}

}  // namespace assay::matrix::make
