// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/record/run.h"

// What a run's timings come to.
namespace assay::ci {

/// Whether it was held against the threshold, with either outcome.
inline bool is_decided(Pace pace) {
  return pace == Pace::slower || pace == Pace::within || pace == Pace::faster;
}

/// Those that fail the run: slower, and not quarantined.
std::vector<const Timing*> slowdowns_in(const Run& run);

/// "2 benchmarks slower than v1.0". Empty if there is no slowdown.
std::string reason_slower(const Run& run);

/// Why the comparison that the run was asked for does not stand. Empty if it does, or was not.
std::string reason_not_compared(const Run& run);

/// "against v1.0: 1 slower, 3 within the threshold, 1 undecided". Empty with no timings.
std::string tally_of_timings(const Run& run);

}  // namespace assay::ci
