// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>

#include "core/portable.h"

// Keys' cubic convolution kernel with the coefficient `a`, at a `distance` from -2 to 2.

namespace oprt::ops {

OPRT_PORTABLE inline double cubic_weight(double distance, double a) {
  const double d = std::fabs(distance);
  return d <= 1 ? (d - 1) * ((a + 2) * d * d - d - 1) : a * (d - 1) * (d - 2) * (d - 2);
}

OPRT_PORTABLE inline double cubic_slope(double distance, double a) {
  const double d = std::fabs(distance);
  const double outward = d <= 1 ? (3 * (a + 2) * d - 2 * (a + 3)) * d : a * (d - 2) * (3 * d - 4);
  return distance < 0 ? -outward : outward;
}

}  // namespace oprt::ops
