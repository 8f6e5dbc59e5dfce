// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "release/votes/tally.h"

namespace assay::release {

/// What the thread itself says of its end.
struct Ending {
  bool has_ended = false;  ///< By a result or a cancellation.
  std::optional<Moment> ended;
  std::string cancelled_by;
  std::optional<Moment> stated;  ///< The call's own closing time.
};

/// Sets the outcome and its reason, and adds the warnings that bear on it.
void decide(Tally& tally, const Ending& ending, const TallyRules& rules);

}  // namespace assay::release
