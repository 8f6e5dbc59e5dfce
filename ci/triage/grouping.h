// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ci/record/run.h"

namespace assay::ci {

/// Groups the run's failures by their `group` id, largest group first, and blames axis values.
/// The order of its results has no effect.
[[nodiscard]] std::vector<Group> group_failures(const Run& run);

}  // namespace assay::ci
