// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ci/runner/job_report.h"
#include "ci/runner/steps.h"

namespace assay::ci {

/// Applies the run's filter, shard and earlier results to a program's tests, and cuts those that
/// are to run into steps. Reports the others that were chosen, such as disabled ones. The steps
/// point into `listing`, which it leaves with entries only.
std::vector<Step> choose_steps(RunContext& context, const JobSetting& setting,
                               const Program& program, Listing& listing);

}  // namespace assay::ci
