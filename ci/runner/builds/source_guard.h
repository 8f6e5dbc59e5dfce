// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/builds/build_system.h"
#include "ci/runner/builds/compiler_shims.h"
#include "ci/runner/builds/file_states.h"

namespace assay::ci {

/// Watches the source folder while Make or a script runs in it. All cells share that folder, so
/// what one build leaves there, the next takes for up to date whatever its own settings.
class SourceGuard {
 public:
  /// Made before the build.
  explicit SourceGuard(const BuildSession& session);

  /// Of the files there that the snapshot lacks because git ignores them, as they were then.
  std::string ignored_digest() const;

  /// Called after the build. Warns if it, or an earlier one, left files there, and withdraws its
  /// success if they are what it is for. `is_tree_empty` says that it put nothing in its own
  /// folder. False if there was anything to say.
  bool judge(const std::vector<CompilerCall>& calls, bool is_tree_empty, BuildReport& report) const;

  /// Withdraws a build's success, with the advice to set `in_source`.
  static void refuse(const std::string& cause, BuildReport& report);

 private:
  FileStates scan() const;
  bool is_in(const GitTree& tree, const fs::path& path) const;
  Strings written_files() const;
  Strings objects_of_others(const std::vector<CompilerCall>& calls) const;

  const BuildSession& session_;
  FileStates before_;
};

}  // namespace assay::ci
