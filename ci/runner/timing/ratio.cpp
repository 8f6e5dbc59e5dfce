// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/timing/ratio.h"

#include <algorithm>
#include <cmath>

namespace assay::ci {
namespace {

/// How many of the lowest values of the signed-rank sum have a chance of at most `tail` together.
std::size_t count_unlikely_sums(std::size_t samples, double tail) {
  std::vector<double> chances((samples * (samples + 1) / 2) + 1);
  chances[0] = 1;
  for (std::size_t rank = 1; rank <= samples; ++rank) {
    for (std::size_t sum = chances.size(); sum-- > 0;)
      chances[sum] = (chances[sum] + (sum >= rank ? chances[sum - rank] : 0)) / 2;
  }
  std::size_t count = 0;
  double total = chances[0];
  while (total <= tail) total += chances.at(++count);
  return count;
}

}  // namespace

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

RatioEstimate estimate_ratio(const std::vector<double>& ratios, double risk) {
  std::vector<double> averages;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    for (std::size_t j = i; j < ratios.size(); ++j)
      averages.push_back((std::log(ratios[i]) + std::log(ratios[j])) / 2);
  }
  std::ranges::sort(averages);
  RatioEstimate estimate{.ratio = std::exp(median_of(averages))};
  if (const std::size_t rank = count_unlikely_sums(ratios.size(), risk / 2); rank > 0) {
    estimate.low = std::exp(averages[rank - 1]);
    estimate.high = std::exp(averages[averages.size() - rank]);
  }
  return estimate;
}

Pace pace_of(const RatioEstimate& estimate, double threshold) {
  // So that rounding does not push a ratio of exactly the threshold past it.
  const double limit = 1 + threshold + 1e-9;
  if (estimate.low > limit) return Pace::slower;
  if (estimate.high == 0 || estimate.high > limit) return Pace::undecided;
  return estimate.high < 1 / limit ? Pace::faster : Pace::within;
}

}  // namespace assay::ci
