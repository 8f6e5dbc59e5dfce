// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/context.h"

namespace assay::ci {

/// Brings one tree up to date. Emits its Build, and if it failed, a Failure for each of its cells.
Build perform_build(RunContext& context, const BuildWork& work, Slot& slot);

}  // namespace assay::ci
