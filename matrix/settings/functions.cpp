// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/functions.h"

#include <algorithm>
#include <optional>

#include "matrix/named.h"
#include "matrix/settings/lines.h"

namespace assay::matrix::make {
namespace {

/// What the pattern's `%` stands for in `word`, if it matches.
std::optional<std::string_view> stem_of(std::string_view pattern, std::string_view word) {
  const auto percent = pattern.find('%');
  if (percent == std::string_view::npos) {
    return pattern == word ? std::optional<std::string_view>("%") : std::nullopt;
  }
  if (word.size() + 1 < pattern.size() || !word.starts_with(pattern.substr(0, percent)) ||
      !word.ends_with(pattern.substr(percent + 1))) {
    return std::nullopt;
  }
  return word.substr(percent, word.size() + 1 - pattern.size());
}

template <bool Keep>
std::string filter(const Strings& arguments) {
  const Strings patterns = words_of(arguments[0]);
  Strings words = words_of(arguments[1]);
  std::erase_if(words, [&](const std::string& word) {
    return Keep != std::ranges::any_of(patterns, [&](const std::string& pattern) {
             return stem_of(pattern, word).has_value();
           });
  });
  return join(words, " ");
}

std::string patsubst(const Strings& arguments) {
  const auto percent = arguments[1].find('%');
  Strings words = words_of(arguments[2]);
  for (std::string& word : words) {
    const auto stem = stem_of(arguments[0], word);
    if (!stem) continue;
    std::string changed = arguments[1];
    word = percent == std::string::npos ? changed : changed.replace(percent, 1, *stem);
  }
  std::erase(words, "");
  return join(words, " ");
}

std::string subst(const Strings& arguments) {
  return arguments[0].empty() ? arguments[2] + arguments[1]
                              : replace_all(arguments[2], arguments[0], arguments[1]);
}

std::string findstring(const Strings& arguments) {
  return contains(arguments[1], arguments[0]) ? arguments[0] : "";
}

std::string strip(const Strings& arguments) {
  return join(words_of(arguments[0]), " ");
}

std::string firstword(const Strings& arguments) {
  return std::string(split_word(arguments[0]).first);
}

}  // namespace

const TextFunction* find_text_function(std::string_view name) {
  static const std::vector<TextFunction> functions = {
      {"filter", 2, filter<true>}, {"filter-out", 2, filter<false>}, {"findstring", 2, findstring},
      {"firstword", 1, firstword}, {"patsubst", 3, patsubst},        {"strip", 1, strip},
      {"subst", 3, subst}};
  return find_named(functions, name);
}

}  // namespace assay::matrix::make
