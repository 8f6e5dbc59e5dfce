// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/cmake_script.h"

#include <algorithm>

namespace assay::matrix::draft {
namespace {

constexpr auto npos = std::string_view::npos;

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view taken = text.substr(0, count);
  text.remove_prefix(taken.size());
  return taken;
}

/// Takes `[==[text]==]` off the front, if it is there.
std::optional<std::string_view> take_bracketed(std::string_view& text) {
  const auto second = text.starts_with('[') ? text.find_first_not_of('=', 1) : npos;
  if (second == npos || text[second] != '[') return std::nullopt;
  take(text, second + 1);
  const std::string end = "]" + std::string(second - 1, '=') + "]";
  const std::string_view inside = take(text, text.find(end));
  take(text, end.size());
  return inside;
}

/// Takes what comes before the first of `ends` that no backslash escapes.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  std::size_t at = 0;
  while (at < text.size() && ends.find(text[at]) == npos) at += text[at] == '\\' ? 2 : 1;
  return take(text, at);
}

std::string_view take_argument(std::string_view& text) {
  if (const auto inside = take_bracketed(text)) return *inside;
  if (!text.starts_with('"')) return take_until(text, " \t\n()#\"");
  take(text, 1);
  const std::string_view inside = take_until(text, "\"");
  take(text, 1);
  return inside;
}

}  // namespace

std::vector<CMakeCall> cmake_calls(std::string_view text) {
  std::vector<CMakeCall> calls;
  std::string_view command;
  int depth = 0;
  while (!text.empty()) {
    const char next = text.front();
    if (std::string_view(" \t\n()#").find(next) == npos) {
      const std::string_view word = take_argument(text);
      if (depth > 0) calls.back().arguments.emplace_back(word);
      command = word;
      continue;
    }
    take(text, 1);
    if (next == '#' && !take_bracketed(text)) take(text, text.find('\n'));
    if (next == '(' && depth++ == 0) calls.push_back({.command = to_lower(command)});
    if (next == ')') depth = std::max(depth - 1, 0);
  }
  return calls;
}

}  // namespace assay::matrix::draft
