// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <set>

#include "ci/runner/builds/build_system.h"

namespace assay::ci {

/// A configure preset, as CMake itself resolves it.
struct CMakePreset {
  Environment environment;   ///< The variables that it sets.
  std::set<fs::path> files;  ///< Those that define it, or could: some may not exist.
};

/// The preset that the build's `args` name. It sets nothing if they name none, or CMake refuses it.
CMakePreset resolve_preset(const BuildSession& session);

}  // namespace assay::ci
