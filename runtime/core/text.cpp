// SPDX-License-Identifier: Apache-2.0
#include "core/text.h"

#include <array>
#include <charconv>

namespace oprt {

namespace {

std::string shortest(auto value) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

}  // namespace

std::string to_text(float value) {
  return shortest(value);
}

std::string to_text(double value) {
  return shortest(value);
}

std::string to_text(std::span<const std::int64_t> values) {
  std::string text = "(";
  for (const std::int64_t value : values) {
    if (text.size() > 1) text += ", ";
    text += std::to_string(value);
  }
  return text + ")";
}

std::string to_text(std::string_view text) {
  return std::string(text);
}

std::string to_text(const Shape& shape) {
  return to_string(shape);
}

std::string to_text(DType dtype) {
  return to_string(dtype);
}

}  // namespace oprt
