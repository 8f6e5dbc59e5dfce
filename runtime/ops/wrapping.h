// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "core/portable.h"

// Integer arithmetic modulo 2^64, where C++'s would be undefined on overflow.

namespace oprt::ops::wrapping {

OPRT_PORTABLE inline std::int64_t add(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

OPRT_PORTABLE inline std::int64_t multiply(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

OPRT_PORTABLE inline std::int64_t negative(std::int64_t x) {
  return multiply(x, -1);
}

/// Towards zero. `b` is not 0.
OPRT_PORTABLE inline std::int64_t divide(std::int64_t a, std::int64_t b) {
  return b == -1 ? negative(a) : a / b;
}

/// With the sign of `a`. `b` is not 0.
OPRT_PORTABLE inline std::int64_t remainder(std::int64_t a, std::int64_t b) {
  return b == -1 ? 0 : a % b;
}

/// A negative exponent divides, towards zero. Then `base` is not 0.
OPRT_PORTABLE inline std::int64_t power(std::int64_t base, std::int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  std::int64_t result = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

}  // namespace oprt::ops::wrapping
