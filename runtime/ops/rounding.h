// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>

#include "core/portable.h"

// How far a correct float32 kernel may be from the exact result.

namespace oprt::ops {

/// The largest relative error of one float32 operation.
inline constexpr double unit_roundoff = 0x1p-24;

/// A sum in double, with what is needed to say how far a float32 sum of the same terms may be off.
struct Sum {
  double value = 0;
  double magnitude = 0;  ///< The sum of the terms' absolute values.
  Index terms = 0;

  OPRT_PORTABLE void add(double term) {
    value += term;
    magnitude += std::fabs(term);
    ++terms;
  }

  /// Holds for any order of summation, and allows for a rounding in each term and in the result.
  OPRT_PORTABLE double tolerance() const {
    const double roundings = static_cast<double>(terms) + 2;
    const double worst_case = roundings * magnitude;
    // For a long sum of mixed signs the worst case is wider than the sum itself, and would pass
    // anything. Independent roundings grow only with the square root of their number, and 4 is over
    // ten standard deviations. Alike terms round alike, but then they also pile up in `value`.
    const double realistic = 4 * std::sqrt(roundings) * magnitude + roundings * std::fabs(value);
    return unit_roundoff * (worst_case < realistic ? worst_case : realistic);
  }
};

}  // namespace oprt::ops
