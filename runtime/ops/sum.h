// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <span>

namespace oprt::ops {

/// The largest relative error of one float32 operation.
inline constexpr double unit_roundoff = 0x1p-24;

/// A sum in double, with what is needed to say how far a float32 sum of the same terms may be off.
struct Sum {
  double value = 0;
  double magnitude = 0;  ///< The sum of the terms' absolute values.
  std::int64_t terms = 0;

  void add(double term);

  /// Holds for any order of summation, and allows for a rounding in each term and in the result.
  double tolerance() const;
};

/// bias + the sum of a[i] * b[i], for spans of one length. Convolution and fully_connected are
/// written over one of these two, which gives the reference or its tolerance.
using DotFunction = float (*)(std::span<const float> a, std::span<const float> b, float bias);
float dot(std::span<const float> a, std::span<const float> b, float bias);
float dot_tolerance(std::span<const float> a, std::span<const float> b, float bias);

}  // namespace oprt::ops
