// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/record/run.h"

// What a run checked, cell by cell and in total.
namespace assay::reports {

/// For each of the run's cells, in order: "built, not run on a GPU; 120 passed, 1 not run".
Strings cell_states(const ci::Run& run);

/// Each cell's id with its state.
Strings cell_lines(const ci::Run& run);

/// "120 passed (1 by failing as expected), 2 crashed in 4 cells".
std::string totals_phrase(const ci::Run& run);

/// "18 of 23 pairs of axis values ran together". Empty with fewer than two axes.
std::string pairs_phrase(const ci::Run& run);

/// The versions of the tools that the builds used, each once.
Strings toolchain_of(const ci::Run& run);

}  // namespace assay::reports
