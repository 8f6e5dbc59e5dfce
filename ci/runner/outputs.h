// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/workspace.h"
#include "matrix/project.h"

namespace assay::ci {

/// A suite's file of `results` is no part of the source, wherever it lies.
void exclude_results(const matrix::Suite& suite, const matrix::Matrix& matrix,
                     const matrix::Cell& cell, Workspace& workspace);

}  // namespace assay::ci
