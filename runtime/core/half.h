// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/portable.h"

// IEEE 754 binary16: a sign, 5 bits of exponent biased by 15, and 10 of fraction.

namespace oprt {

OPRT_PORTABLE inline double from_half(std::uint16_t half) {
  const std::uint64_t magnitude = half & 0x7FFFU;
  double value = static_cast<int>(magnitude) * 0x1p-24;  // Right if it is subnormal.
  if (magnitude >= 0x400U) {
    const std::uint64_t rebias = magnitude >= 0x7C00U ? 2047 - 31 : 1023 - 15;
    const std::uint64_t bits = (magnitude << 42U) + (rebias << 52U);
    std::memcpy(&value, &bits, sizeof value);
  }
  return (half & 0x8000U) != 0 ? -value : value;
}

/// The nearest, and of two the even one.
OPRT_PORTABLE inline std::uint16_t to_half(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  const std::uint64_t sign = (bits >> 48U) & 0x8000U;
  const double magnitude = std::fabs(value);
  std::uint64_t half = 0x7E00U;  // NaN
  if (magnitude < 0x1p-14) {
    // Adding 2^52 leaves no room for a fraction, so the hardware rounds it away.
    half = static_cast<std::uint64_t>((magnitude * 0x1p24 + 0x1p52) - 0x1p52);
  } else if (magnitude < 65520) {
    bits = (bits << 1U >> 1U) - (std::uint64_t{1023 - 15} << 52U);
    half = (bits + (std::uint64_t{1} << 41U) - 1 + ((bits >> 42U) & 1U)) >> 42U;
  } else if (magnitude >= 65520) {
    half = 0x7C00U;
  }
  return static_cast<std::uint16_t>(sign | half);
}

}  // namespace oprt
