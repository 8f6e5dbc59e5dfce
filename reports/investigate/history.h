// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/record/run.h"

namespace assay::reports {

/// "new", "known" or "back_again". Empty if the group has no history.
std::string_view name_of(ci::Novelty novelty);
std::string_view name_of(ci::Standing standing);

/// "new; last passed in run 3f9a1c2e, at 4be07d1". Empty if the group has no history.
std::string history_phrase(const ci::Group& group);

/// Whether the run's baseline has the failure too. Empty if there is none.
std::string baseline_phrase(const ci::Group& group, const ci::Run& run);

}  // namespace assay::reports
