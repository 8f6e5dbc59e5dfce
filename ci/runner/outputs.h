// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/run.h"
#include "ci/runner/workspace.h"
#include "matrix/project.h"

namespace assay::ci {

/// A suite's file of `results` is no part of the source, wherever it lies. That holds for suites
/// that are not selected too, since an earlier run may have left theirs.
void exclude_results(const matrix::Project& project, const std::vector<RunCell>& cells,
                     Workspace& workspace);

}  // namespace assay::ci
