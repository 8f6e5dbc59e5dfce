// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <set>

#include "ci/runner/builds/build_system.h"
#include "ci/runner/builds/compiler_shims.h"

namespace assay::ci {

/// What a build seems to have read beside the snapshot's files and its own tree.
struct OutsideInputs {
  std::set<fs::path> files;
  std::set<fs::path> folders;    ///< Searched for headers or libraries.
  std::set<fs::path> compilers;  ///< By name or path.
};

/// Judges by the build's settings, its last step's output, and its calls of compilers.
OutsideInputs find_outside_inputs(const BuildSession& session,
                                  const std::vector<CompilerCall>& calls);

}  // namespace assay::ci
