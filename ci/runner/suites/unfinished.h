// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "ci/runner/suites/observation.h"

namespace assay::ci {

/// As `observe_ending`, for a program that was not done, so that an exit fails whatever its status.
/// `when` ends the message, such as "in the middle of the test".
Observation observe_unfinished(const Ending& ending, Duration timeout, std::string_view when);

}  // namespace assay::ci
