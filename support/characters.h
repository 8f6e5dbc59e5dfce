// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace assay {

/// Of UTF-8 text.
inline std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; }));
}

inline void append_utf8(std::string& text, std::uint32_t code) {
  constexpr std::array<std::uint32_t, 4> limits = {0x80, 0x800, 0x10000, 0x110000};
  constexpr std::array<std::uint32_t, 4> leads = {0, 0xC0, 0xE0, 0xF0};
  auto rest = static_cast<std::size_t>(std::ranges::upper_bound(limits, code) - limits.begin());
  text += static_cast<char>(leads.at(rest) | (code >> (6 * rest)));
  while (rest-- > 0) text += static_cast<char>(0x80U | ((code >> (6 * rest)) & 0x3FU));
}

/// As UTF-8 in which each byte has become a character.
inline std::string from_latin1(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) append_utf8(text, static_cast<unsigned char>(c));
  return text;
}

}  // namespace assay
