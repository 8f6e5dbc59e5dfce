// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/builds/build_system.h"

namespace assay::ci {

/// A build that cannot say what it reads or makes, such as a Makefile or a script.
struct OpaqueBuild {
  Strings argv;
  Environment variables;  ///< For it alone. They have no effect on what it makes.
  Strings tools;          ///< Those of the toolchain that are known beforehand.
  /// Asked after a build that succeeded: the `define`s that cannot have had an effect.
  std::function<Strings(const Command&)> unused_defines;
  /// Asked after one that left its tree empty: whether that is because all was made already.
  std::function<bool(const Command&)> is_up_to_date;
};

/// Leaves the tree as it is if nothing that the build may read has changed. Otherwise runs the
/// build from nothing, in the source folder or its private copy.
BuildReport run_opaque_build(const BuildSession& session, const OpaqueBuild& build);

}  // namespace assay::ci
