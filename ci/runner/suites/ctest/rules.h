// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/suites/ctest/description.h"

namespace assay::ci {

/// `launch` with the recipe's command, folder, environment and time-out.
Launch launch_by(const CtestRecipe& recipe, Launch launch);

/// Runs a test as ctest would, and judges it by ctest's rules.
Observation attempt_by(const CtestRecipe& recipe, const Launch& launch);

/// Whether it is a valid item of ENVIRONMENT_MODIFICATION.
bool is_modification(std::string_view change);

/// The first of CMake's regular expressions that is found in the text. Null if none is.
const std::string* first_match(const Strings& patterns, std::string_view text);

}  // namespace assay::ci
