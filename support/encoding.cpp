// SPDX-License-Identifier: Apache-2.0
#include "support/encoding.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "support/characters.h"
#include "support/text.h"

namespace assay {
namespace {

constexpr std::string_view replacement = "\xEF\xBF\xBD";

std::uint32_t byte_at(std::string_view text, std::size_t i) {
  return i < text.size() ? static_cast<unsigned char>(text[i]) : 0;
}

bool is_surrogate(std::uint32_t code) {
  return code >= 0xD800 && code < 0xE000;
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const std::size_t high = big_endian ? 0 : 1;
  const auto unit = [&](std::size_t i) {
    return byte_at(bytes, i + high) << 8U | byte_at(bytes, i + 1 - high);
  };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    std::uint32_t code = unit(i);
    if ((code & 0xFC00U) == 0xD800 && (unit(i + 2) & 0xFC00U) == 0xDC00) {
      i += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(i) & 0x3FFU);
    }
    append_utf8(text, is_surrogate(code) ? 0xFFFD : code);
  }
  return text;
}

/// Length of the printable multi-byte character that starts `text`, or 0 if there is none.
std::size_t character_length(std::string_view text) {
  constexpr std::array<std::uint32_t, 3> leads = {0xC0, 0xE0, 0xF0};
  constexpr std::array<std::uint32_t, 4> smallest = {0, 0xA0, 0x800, 0x10000};
  const auto lead = byte_at(text, 0);
  const auto rest = static_cast<std::size_t>(std::ranges::upper_bound(leads, lead) - leads.begin());
  if (rest == 0 || lead > 0xF4) return 0;
  std::uint32_t code = lead & (0x3FU >> rest);
  for (std::size_t i = 1; i <= rest; ++i) {
    if ((byte_at(text, i) & 0xC0U) != 0x80) return 0;
    code = code << 6U | (byte_at(text, i) & 0x3FU);
  }
  const bool legal = code >= smallest.at(rest) && code < 0x110000 && !is_surrogate(code) &&
                     code != 0xFFFE && code != 0xFFFF;
  return legal ? rest + 1 : 0;
}

/// Length of the escape sequence that starts `text`. It never reaches past the end of a line.
std::size_t escape_length(std::string_view text) {
  const auto skip = [&](std::size_t i, std::uint32_t low, std::uint32_t high) {
    while (byte_at(text, i) >= low && byte_at(text, i) <= high) ++i;
    return i;
  };
  if (byte_at(text, 1) == ']') {
    const std::size_t end = skip(2, 0x20, 0xFF);
    return byte_at(text, end) == '\a' ? end + 1 : end;
  }
  const std::size_t last = byte_at(text, 1) == '[' ? skip(2, 0x20, 0x3F) : skip(1, 0x20, 0x2F);
  return byte_at(text, last) >= 0x30 && byte_at(text, last) <= 0x7E ? last + 1 : last;
}

}  // namespace

std::string decode_text(std::string_view bytes) {
  std::string text;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    text = from_utf16(bytes.substr(2), bytes[0] == '\xFE');
  } else if (bytes.size() >= 2 && (bytes[0] == '\0') != (bytes[1] == '\0')) {
    text = from_utf16(bytes, bytes[0] == '\0');
  } else {
    text = bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  }
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

std::string printable(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto byte = byte_at(bytes, 0);
    std::size_t length = 1;
    if ((byte >= 0x20 && byte < 0x7F) || byte == '\n' || byte == '\t') {
      text += bytes[0];
    } else if (byte == '\r') {
      if (byte_at(bytes, 1) != '\n') text += '\n';
    } else if (byte == 0x1B) {
      length = escape_length(bytes);
    } else if (const auto character = character_length(bytes); character > 0) {
      length = character;
      text += bytes.substr(0, length);
    } else {
      text += replacement;
    }
    bytes.remove_prefix(length);
  }
  return text;
}

}  // namespace assay
