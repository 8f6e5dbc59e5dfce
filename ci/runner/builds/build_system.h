// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "ci/runner/work_list.h"
#include "support/git.h"

namespace assay::ci {

/// What a build system is given.
struct BuildSession {
  const BuildWork& work;
  Environment environment;
  int jobs = 1;
  std::string source_digest;  ///< Changes whenever the source or its commit does.
  /// The source's files below the build's own folder, by absolute path, but for the project file.
  GitTree files;
  /// Runs one step, with its output going to the build's log. False if it failed or was stopped.
  std::function<bool(const Command&)> step;
  /// What the last step printed.
  std::function<std::string()> output;
};

struct BuildReport {
  BuildStatus status = BuildStatus::failed;  ///< Built, reused or failed.
  std::map<std::string, std::string> toolchain;
  Strings unused_defines;
};

/// One way to turn source into programs. Afterwards the tree holds what a build from nothing would
/// have left, and no more; keeping an earlier tree is allowed only where that is certain.
class BuildSystem {
 public:
  virtual ~BuildSystem() = default;
  virtual std::string_view id() const = 0;  ///< The value of `system:`.
  virtual Strings programs() const = 0;     ///< Those without which a build is unavailable.
  virtual BuildReport build(const BuildSession& session) const = 0;
};

const BuildSystem& cmake_system();

/// `id` has been checked by the reader of the project file.
const BuildSystem& find_build_system(std::string_view id);

}  // namespace assay::ci
