// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ci/record/timing.h"

namespace assay::ci {

/// `values` is not empty.
double median_of(std::vector<double> values);

struct RatioEstimate {
  double ratio = 0;
  double low = 0;  ///< Both are 0 if there are too few ratios for an interval at that risk.
  double high = 0;
};

/// The Hodges-Lehmann estimate over the logarithms of `ratios`, which are positive and at least
/// one, with the exact interval of Wilcoxon's signed-rank test. If the logarithms are independent
/// and symmetric about the truth, the interval misses it with a chance of at most `risk`.
RatioEstimate estimate_ratio(const std::vector<double>& ratios, double risk);

/// `slower`, `faster`, `within` or `undecided`.
Pace pace_of(const RatioEstimate& estimate, double threshold);

}  // namespace assay::ci
