// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/context.h"
#include "ci/runner/timing/baseline.h"

namespace assay::ci {

/// Holds the benchmarks among `results` against the baseline's, one process at a time, after all
/// other work of the context is done. Gives a timing for each benchmark of either side. If the
/// candidate fails meanwhile, `sink` gets a Failure; it gets no Result.
std::vector<Timing> compare_benchmarks(RunContext& context, const Baseline& baseline,
                                       const std::vector<Result>& results, EventSink& sink,
                                       const std::stop_token& stop);

}  // namespace assay::ci
