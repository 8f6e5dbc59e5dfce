// SPDX-License-Identifier: Apache-2.0
#include "support/openpgp.h"

#include <cstdint>
#include <optional>

#include "support/base64.h"
#include "support/encoding.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay {
namespace {

constexpr unsigned signature_tag = 2;
constexpr unsigned marker_tag = 10;

unsigned byte_at(std::string_view bytes, std::size_t at) {
  return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0U;
}

std::size_t big_endian(std::string_view bytes, std::size_t at, std::size_t width) {
  std::size_t value = 0;
  for (std::size_t i = 0; i < width; ++i) value = value << 8U | byte_at(bytes, at + i);
  return value;
}

struct Packet {
  unsigned tag = 0;
  std::size_t header = 0;
  std::size_t body = 0;
};

/// A packet of no stated length, which only data may be, reaches to the end.
std::optional<Packet> first_packet(std::string_view bytes) {
  const unsigned first = byte_at(bytes, 0);
  if ((first & 0x80U) == 0) return std::nullopt;
  Packet packet{.header = 1, .body = bytes.size() - 1};
  if ((first & 0x40U) == 0) {
    packet.tag = first >> 2U & 0xfU;
    const std::size_t width = std::size_t{1} << (first & 3U);
    if (width <= 4) packet = {packet.tag, 1 + width, big_endian(bytes, 1, width)};
  } else {
    packet.tag = first & 0x3fU;
    const std::size_t length = byte_at(bytes, 1);
    if (length < 192) {
      packet = {packet.tag, 2, length};
    } else if (length < 224) {
      packet = {packet.tag, 3, (length - 192) * 256 + byte_at(bytes, 2) + 192};
    } else if (length == 255) {
      packet = {packet.tag, 6, big_endian(bytes, 2, 4)};
    }
  }
  return packet.header + packet.body <= bytes.size() ? std::optional(packet) : std::nullopt;
}

std::uint32_t crc24(std::string_view bytes) {
  std::uint32_t crc = 0xb704ce;
  for (const char c : bytes) {
    crc ^= std::uint32_t{static_cast<unsigned char>(c)} << 16U;
    for (int bit = 0; bit < 8; ++bit)
      crc = (crc << 1U) ^ ((crc & 0x800000U) != 0 ? 0x1864cfbU : 0U);
  }
  return crc & 0xffffffU;
}

std::optional<std::string> dearmoured(const ArmouredBlock& block) {
  std::string digits;
  std::string_view checksum;
  for (const auto line : split_lines(block.text)) {
    if (line.size() == 5 && line.starts_with('=')) {
      checksum = line.substr(1);
    } else if (!line.starts_with("-----") && !contains(line, ":")) {
      digits += line;
    }
  }
  digits.resize((digits.size() + 3) / 4 * 4, '=');  // GnuPG does without the padding.
  auto bytes = from_base64(digits);
  if (!bytes || checksum.empty()) return bytes;
  return big_endian(from_base64(checksum).value_or(""), 0, 3) == crc24(*bytes) ? bytes
                                                                               : std::nullopt;
}

void add_packets(std::string_view bytes, SignatureFile& file) {
  while (!bytes.empty()) {
    const auto packet = first_packet(bytes);
    if (!packet) {
      file.is_damaged = true;
      return;
    }
    const std::size_t size = packet->header + packet->body;
    if (packet->tag == signature_tag) {
      file.signatures.emplace_back(bytes.substr(0, size));
    } else if (packet->tag != marker_tag) {
      file.holds_message = true;
    }
    bytes.remove_prefix(size);
  }
}

}  // namespace

std::vector<ArmouredBlock> armoured_blocks(std::string_view text) {
  static const Regex begin("-----BEGIN PGP ([A-Z ]+)-----$");
  constexpr std::string_view end = "-----END PGP ";
  std::vector<ArmouredBlock> blocks;
  bool is_inside = false;
  int number = 0;
  for (const auto whole_line : split_lines(text)) {
    ++number;
    const std::string_view line = trim(whole_line);
    const bool ends = is_inside && line.starts_with(end);
    // A file that lacks its last line end joins its END line to whatever is appended.
    if (ends) blocks.back().text.append(end).append(blocks.back().kind).append("-----\n");
    is_inside = is_inside && !ends;
    if (const auto match = line.ends_with("-----") ? begin.first(line) : std::nullopt) {
      blocks.push_back({.kind = std::string((*match)[1]),
                        .line = number,
                        .text = std::string(match->front()) + "\n"});
      is_inside = true;
    } else if (is_inside) {
      blocks.back().text.append(line).append("\n");
    }
  }
  return blocks;
}

SignatureFile read_signature_file(std::string_view bytes) {
  SignatureFile file;
  const auto packet = first_packet(bytes);
  const auto blocks = packet && packet->tag == signature_tag ? std::vector<ArmouredBlock>()
                                                             : armoured_blocks(decode_text(bytes));
  file.is_armoured = !blocks.empty();
  if (blocks.empty()) add_packets(bytes, file);
  for (const auto& block : blocks) {
    if (block.kind == "SIGNED MESSAGE") {
      file.holds_message = true;
    } else if (const auto packets = dearmoured(block);
               packets && block.kind != "PUBLIC KEY BLOCK") {
      add_packets(*packets, file);
    } else {
      file.is_damaged = true;
    }
  }
  file.is_damaged = file.is_damaged || (file.signatures.empty() && !file.holds_message);
  return file;
}

bool signs_text(std::string_view signature) {
  const std::size_t body = first_packet(signature).value_or(Packet()).header;
  return byte_at(signature, body + (byte_at(signature, body) < 4 ? 2 : 1)) == 1;
}

std::string issuer_of(std::string_view signature) {
  constexpr std::size_t id_size = 8;
  // Version 4 has two areas of subpackets, each after its length. Type 16 is the id, and 33 ends in
  // it.
  std::size_t at = first_packet(signature).value_or(Packet()).header + 4;
  for (int area = 0; area < 2; ++area) {
    const std::size_t end = std::min(at + 2 + big_endian(signature, at, 2), signature.size());
    for (at += 2; at < end && byte_at(signature, at) < 192; at += 1 + byte_at(signature, at)) {
      const std::size_t size = byte_at(signature, at);
      const unsigned type = byte_at(signature, at + 1);
      if ((type == 16 || type == 33) && size > id_size && at + size < end)
        return std::string(signature.substr(at + 1 + size - id_size, id_size));
    }
    at = end;
  }
  return {};
}

}  // namespace assay
