// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/git.h"
#include "support/text.h"

namespace assay::ci {

/// A file that differs from the commit. Its content is kept in the database under `entry.id`.
struct SourceChange {
  std::string path;  ///< From the top of the source, like every path here.
  GitEntry entry;    ///< The id is empty for a file that was deleted.
};

/// The source that a run tested: enough to tell whether it has moved on, and to restore it.
struct Source {
  std::string digest;  ///< Of every tracked and untracked file, submodules included.
  std::string prefix;  ///< The project's root, if it lies below the top of its repository.
  bool in_git = false;
  std::string commit;     ///< Empty outside git, and before the first commit.
  std::string git_error;  ///< Why a repository that is there could not be read.
  Strings modified;       ///< Paths that differ from the commit.
  std::map<std::string, std::string> submodules;  ///< The commit at each path.
  std::vector<SourceChange> changes;              ///< Outside git: every file.
  std::string diff;                               ///< Of tracked files, for people to read.
  /// The digest of each folder that a build reads but that is no part of the above.
  std::map<std::string, std::string> outside;
};

}  // namespace assay::ci
