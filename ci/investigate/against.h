// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/runner/session.h"

namespace assay::ci {

/// Checks out a revision in the work tree, builds and sets up there what the order's benchmark
/// suites need, by the candidate's project file, and makes that the order's `against`. `name` is
/// what reports call it. Throws UserError if no benchmark suite is selected or there is no such
/// revision, WorkError if it does not build, and Interrupted.
void hold_against(RunOrder& order, const std::string& revision, const std::string& name,
                  Session& session, const ProjectFile& file, const Workspace& workspace);

}  // namespace assay::ci
