// SPDX-License-Identifier: Apache-2.0
#include "core/environment.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <utility>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

std::optional<std::uint64_t> position_of(std::string_view word,
                                         std::span<const std::string_view> words) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (std::ranges::equal(word, words[i], {}, lower, lower)) return i;
  }
  return std::nullopt;
}

}  // namespace

Environment::Environment() : lookup_([](const char* name) { return std::getenv(name); }) {}

Environment::Environment(Lookup lookup) : lookup_(std::move(lookup)) {}

std::optional<bool> Environment::flag(Names names) const {
  static constexpr std::array<std::string_view, 8> off_on_pairs = {"0",     "1",    "off", "on",
                                                                   "false", "true", "no",  "yes"};
  const auto position = read(names, "on, off, 1 or 0",
                             [](std::string_view text) { return position_of(text, off_on_pairs); });
  if (!position) return std::nullopt;
  return *position % 2 == 1;
}

std::optional<std::uint64_t> Environment::number(Names names, std::uint64_t low,
                                                 std::uint64_t high) const {
  const auto parse = [=](std::string_view text) -> std::optional<std::uint64_t> {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    if (value < low || value > high) return std::nullopt;
    return value;
  };
  return read(names, concat("a whole number from ", low, " to ", high), parse);
}

std::optional<std::size_t> Environment::choice(Names names,
                                               std::span<const std::string_view> choices) const {
  std::string expected;
  for (const std::string_view word : choices) {
    expected += concat(expected.empty() ? "one of " : ", ", word);
  }
  return read(names, expected, [=](std::string_view text) { return position_of(text, choices); });
}

std::optional<std::uint64_t> Environment::read(Names names, std::string_view expected,
                                               const Parser& parse) const {
  std::optional<std::uint64_t> first;
  for (const char* name : names) {
    const char* text = lookup_(name);
    if (!text || *text == '\0') continue;
    const auto value = parse(text);
    if (!value) throw Error(concat(name, " is '", text, "', but must be ", expected));
    if (!first) first = value;
  }
  return first;
}

}  // namespace oprt
