// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/run_plan.h"

namespace assay::ci {

/// Makes `order` run only what failed or was left undone in `run`, with that run's seed unless it
/// has one. A test that needs its batch brings it along, and a failure outside any test its whole
/// suite. Throws UserError if nothing failed.
void narrow_to_failures(RunOrder& order, const Run& run);

}  // namespace assay::ci
