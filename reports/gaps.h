// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/run.h"

namespace assay::reports {

/// What the run selected but did not check, one line for each reason: unavailable builds, suites
/// and tests that did not run, cells that never met a GPU.
Strings gaps_in_run(const ci::Run& run);

/// What the run did not set out to check: other cells and suites, filtered tests.
Strings gaps_by_choice(const ci::Run& run);

/// What weakens a pass without being a gap: leaked processes, defines that no build used, flaky
/// and quarantined tests.
Strings warnings(const ci::Run& run);

}  // namespace assay::reports
