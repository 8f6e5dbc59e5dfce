// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/trace/supervisor.h"

namespace assay::ci::trace {

/// Stops every thread below this process, traced so far or not, and gives a time-out with their
/// stacks. The threads stay stopped, to be killed.
Ending describe_hang();

}  // namespace assay::ci::trace
