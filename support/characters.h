// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace assay {

/// Of UTF-8 text.
inline std::size_t count_characters(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(
      text, [](char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80; }));
}

/// As UTF-8 in which each byte has become a character.
inline std::string from_latin1(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const unsigned code = static_cast<unsigned char>(c);
    if (code >= 0x80) text += static_cast<char>(0xC0U | (code >> 6U));
    text += static_cast<char>(code < 0x80 ? code : 0x80U | (code & 0x3FU));
  }
  return text;
}

}  // namespace assay
