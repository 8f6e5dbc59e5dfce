// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/run.h"

// Wording about benchmarks that several reports share.
namespace assay::reports {

/// "1.25 ms". Empty for 0.
std::string nanoseconds_phrase(double nanoseconds);

/// "1.203x". Empty if it has none.
std::string ratio_phrase(const ci::Timing& timing);

/// "1.181 to 1.224", rounded outwards. Empty if it has none.
std::string interval_phrase(const ci::Timing& timing);

/// "10%".
std::string threshold_phrase(const ci::Timing& timing);

/// "slower", "only in baseline", "slower, in quarantine".
std::string pace_phrase(const ci::Timing& timing);

/// "bench/BM_Sort in onednn=on: slower: 1.203x (1.181 to 1.224), ...", for one that has a ratio.
std::string timing_line(const ci::Timing& timing, const ci::Run& run);

/// The worst news first.
std::vector<const ci::Timing*> timings_in_order(const ci::Run& run);

/// Those of `timings_in_order` that have a ratio.
std::vector<const ci::Timing*> timings_with_ratios(const ci::Run& run);

/// "v1.0 (4be07d1a2c)".
std::string against_phrase(const ci::RunStart& start);

/// What a ratio and its interval mean.
std::string timings_legend();

/// The benchmarks that were not decided, one line for each reason.
Strings timing_gaps(const ci::Run& run);

}  // namespace assay::reports
