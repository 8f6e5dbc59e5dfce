// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/elements.h"
#include "ops/rounding.h"

namespace oprt::ops {

/// A value, and how far a float32 kernel's may be from it, for computations of many stages.
struct Estimate {
  double value = 0;
  double error = 0;

  OPRT_PORTABLE static Estimate rounded(double value, double error) {
    return {value, error + 2 * unit_roundoff * std::fabs(value)};
  }

  OPRT_PORTABLE void write(const Writer& to, Index i) const { to.set(i, value, error); }
};

OPRT_PORTABLE inline Estimate operator+(const Estimate& a, const Estimate& b) {
  return Estimate::rounded(a.value + b.value, a.error + b.error);
}

OPRT_PORTABLE inline Estimate operator-(const Estimate& a, const Estimate& b) {
  return Estimate::rounded(a.value - b.value, a.error + b.error);
}

OPRT_PORTABLE inline Estimate operator*(const Estimate& a, const Estimate& b) {
  return Estimate::rounded(a.value * b.value,
                           std::fabs(a.value) * b.error + std::fabs(b.value) * a.error);
}

/// A sum of products.
///
/// The errors that its terms bring along count as independent, or as all of one sign, whichever is
/// more. The worst case would grow so fast in a recurrence that a few steps would pass anything.
class EstimateSum {
 public:
  OPRT_PORTABLE void add(const Estimate& a, const Estimate& b = {1}) {
    sum_.add(a.value * b.value);
    const double from_a = a.error * b.value;
    const double from_b = b.error * a.value;
    aligned_ += from_a + from_b;
    squares_ += from_a * from_a + from_b * from_b;
  }

  OPRT_PORTABLE Estimate total() const {
    return {sum_.value, sum_.tolerance() + std::fmax(std::sqrt(squares_), std::fabs(aligned_))};
  }

 private:
  Sum sum_;
  double aligned_ = 0;
  double squares_ = 0;
};

}  // namespace oprt::ops
