// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ci/investigate/cell_search.h"
#include "ci/investigate/sampler.h"
#include "ci/investigate/shrink.h"

namespace assay::ci {

struct Isolation {
  struct Step {
    std::string cell;
    Probe probe;
  };

  Probe own;  ///< In its own cell. Unless that fails, the rest is empty.
  /// The earlier tests that it needs. For a failure outside any test, those that bring it about.
  Shrunk after;
  Trigger trigger;
  bool runs_once = false;   ///< Its suite serves every cell by one run, so no other was tried.
  std::vector<Step> cells;  ///< The other cells that were built and tried.
  double confidence = 0;
};

/// Finds the earlier tests and the axis values that a failure needs. Throws Interrupted.
Isolation isolate(const Inquiry& inquiry, Sampling sampling);

}  // namespace assay::ci
