// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/suites/benchmark/measurements.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// What one process of a benchmark program gave.
struct Measured {
  Observation process;  ///< It has not passed if there are no measurements.
  std::vector<Measurement> measurements;
};

/// Runs the program, and asks it for only the benchmark with the own name `only`, if that is given.
/// It is asked through variables, so a program that is not Google Benchmark's just runs them all.
Measured measure(Launch launch, const std::string& only = {});

}  // namespace assay::ci
