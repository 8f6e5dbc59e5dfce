// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <string>
#include <string_view>

namespace assay::ci {

enum class Pace {
  slower,     ///< The whole interval lies past the threshold.
  undecided,  ///< The interval reaches both sides of the threshold.
  not_compared,
  only_in_baseline,
  only_in_candidate,
  faster,  ///< As `within`, and the baseline is slower by more than the threshold.
  within,  ///< No part of the interval lies past the threshold.
};

inline constexpr std::array<std::string_view, 7> pace_names = {
    "slower", "undecided", "not_compared", "only_in_baseline", "only_in_candidate",
    "faster", "within"};

inline std::string_view name_of(Pace pace) {
  return pace_names.at(static_cast<std::size_t>(pace));
}

/// One benchmark in one cell, held against the baseline. A number that is unknown is 0.
struct Timing {
  std::string cell;
  std::string suite;
  std::string test;  ///< Empty for a whole suite whose benchmarks are unknown.
  Pace pace = Pace::not_compared;
  std::string reason;  ///< Why it was not compared.
  bool quarantined = false;
  std::string clock;     ///< "real" or "cpu".
  double threshold = 0;  ///< 0.1 allows a ratio of up to 1.1.
  int rounds = 0;
  double baseline_ns = 0;  ///< The median over the rounds, of one iteration.
  double candidate_ns = 0;
  double ratio = 0;  ///< The candidate's time over the baseline's.
  /// The intervals of all timings that one invocation made hold together with 95% confidence.
  double low = 0;
  double high = 0;
};

}  // namespace assay::ci
