// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/git.h"
#include "support/text.h"

// What commits change, and what becomes of a change elsewhere. Nothing is written or fetched.
namespace assay {

struct ChangedFile {
  std::string path;
  std::optional<GitEntry> before;  ///< Nothing for a new file.
  std::optional<GitEntry> after;   ///< Nothing for a deleted one.
};

/// How `commit` differs from `parent`, which is empty for a root, sorted by path. Reads no blob,
/// and so finds no renames. Throws WorkError if a tree is absent.
std::vector<ChangedFile> changed_files(const Repository& repository, const std::string& parent,
                                       const std::string& commit);

/// The file or folder at `path` in a commit. Throws WorkError if a tree is absent.
std::optional<GitEntry> entry_at(const Repository& repository, const std::string& commit,
                                 const std::string& path);

/// The changed lines and three around them, without blanks or line numbers: what a patch id hashes.
std::string bare_patch(std::string_view before, std::string_view after);

enum class Merged { unchanged, changed, conflict };

/// What a three-way merge of the change from `base` to `theirs` does to `ours`.
Merged merge_texts(std::string_view base, std::string_view ours, std::string_view theirs);

bool is_shallow(const Repository& repository);

/// As `commits_between`, which libgit2 cannot do in a shallow clone. Nothing if the clone is cut
/// off among those commits.
std::optional<Strings> commits_between_in_shallow(const Repository& repository,
                                                  const std::string& hidden,
                                                  const std::string& tip);

/// Threads that each have a handle of their own on one repository, which keeps its cache.
class GitReaders {
 public:
  /// Also tunes libgit2, for the whole process, to read many objects.
  GitReaders(const Repository& repository, int threads);

  /// Calls `work` for each index below `count`, and then throws what the first call threw.
  void for_each(std::size_t count,
                const std::function<void(const Repository&, std::size_t)>& work) const;

 private:
  std::vector<Repository> handles_;
};

}  // namespace assay
