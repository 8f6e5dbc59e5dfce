// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace oprt {

/// The type of a tensor's elements. Later versions may add enumerators.
enum class DType { float32, float64, int8, uint8, int32, int64, boolean, float16 };

/// The enumerator's name.
std::string to_string(DType dtype);

/// Bytes in one element.
std::size_t size_of(DType dtype);

/// Whether it is float32, float64 or float16.
bool is_floating(DType dtype);

/// The DType whose elements are `T`.
template <class T>
constexpr DType dtype_of() {
  if constexpr (std::is_same_v<T, float>) {
    return DType::float32;
  } else if constexpr (std::is_same_v<T, double>) {
    return DType::float64;
  } else if constexpr (std::is_same_v<T, std::int8_t>) {
    return DType::int8;
  } else if constexpr (std::is_same_v<T, std::uint8_t>) {
    return DType::uint8;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return DType::int32;
  } else if constexpr (std::is_same_v<T, bool>) {
    return DType::boolean;
  } else {
    static_assert(std::is_same_v<T, std::int64_t>, "no DType has elements of this type");
    return DType::int64;
  }
}

}  // namespace oprt
