// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/ctest/cmake_regex.h"

#include <cctype>

#include "support/characters.h"
#include "support/errors.h"
#include "support/text.h"

namespace assay::ci {
namespace {

std::string literal(char c) {
  return std::ispunct(static_cast<unsigned char>(c)) != 0 ? std::string{'\\', c} : std::string{c};
}

/// Translates the set that `rest` starts with, after its `[`, and removes it.
std::string take_set(std::string_view& rest) {
  std::string set = "[";
  if (rest.starts_with('^')) {
    set += '^';
    rest.remove_prefix(1);
  }
  const auto end = rest.find(']', 1);
  if (end == std::string_view::npos) return set;
  for (std::size_t i = 0; i < end; ++i) {
    set += rest[i] == '-' && i > 0 && i + 1 < end ? "-" : literal(rest[i]);
  }
  rest.remove_prefix(end + 1);
  return set + "]";
}

}  // namespace

std::string bytes_as_characters(std::string_view bytes) {
  return from_latin1(bytes);
}

std::optional<Regex> cmake_regex(std::string_view pattern) {
  std::string translated = "(?s-m)";
  char previous = '(';
  while (!pattern.empty()) {
    const char c = pattern.front();
    pattern.remove_prefix(1);
    // These would be RE2's flags and lazy repeats.
    if (contains("*+?", {&c, 1}) && contains("(|*+?", {&previous, 1})) return std::nullopt;
    if (c == '\\') {
      if (pattern.empty()) return std::nullopt;
      translated += literal(pattern.front());
      pattern.remove_prefix(1);
    } else if (c == '[') {
      translated += take_set(pattern);
    } else {
      translated += contains("^$.*+?()|", {&c, 1}) ? std::string{c} : literal(c);
    }
    previous = c;
  }
  try {
    return Regex(bytes_as_characters(translated));
  } catch (const UserError&) {
    return std::nullopt;
  }
}

}  // namespace assay::ci
