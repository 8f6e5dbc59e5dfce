// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/run_plan.h"
#include "ci/store/store.h"

namespace assay::ci {

/// The order that takes up a stored run where it stopped. Throws UserError if none can.
RunOrder order_to_resume(const RunStart& start);

/// Reopens the run for `plan`, which was made by that order and has its source filled in: gives
/// what ran, drops what did not, and gives `plan` the run's own start. Throws UserError, and
/// changes nothing, if the source or the project file is not that run's.
Run reopen(const std::string& id, RunPlan& plan, Store& store, Past& past);

}  // namespace assay::ci
