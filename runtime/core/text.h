// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "oprt/dtype.h"
#include "oprt/shape.h"

namespace oprt {

/// The shortest text that reads back as `value`.
std::string to_text(float value);
std::string to_text(double value);
/// Such as "(2, 2)".
std::string to_text(std::span<const std::int64_t> values);
std::string to_text(std::string_view text);
std::string to_text(const Shape& shape);
std::string to_text(DType dtype);

template <std::integral T>
std::string to_text(T value) {
  if constexpr (std::same_as<T, bool>) {
    return value ? "true" : "false";
  } else {
    return std::to_string(value);
  }
}

/// The text of all `parts`, with nothing between them.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  ((text += to_text(parts)), ...);
  return text;
}

}  // namespace oprt
