// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "support/git.h"
#include "support/text.h"

// Commits and their names. Faults are WorkErrors.
namespace assay {

struct Commit {
  std::string id;
  Strings parents;
  std::string author;          ///< The name alone.
  std::int64_t committed = 0;  ///< Seconds since 1970.
  std::string subject;
  std::string message;  ///< With the subject.
};

/// The commit that a branch, tag, id or other revision stands for. Nothing if there is none.
std::optional<std::string> resolve_commit(const Repository& repository,
                                          const std::string& revision);

Commit read_commit(const Repository& repository, const std::string& id);

/// The commits that `tip` reaches and none of `hidden` does, each before its parents.
Strings commits_between(const Repository& repository, const Strings& hidden,
                        const std::string& tip);

/// Nothing if the two share no history.
std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other);

/// The commit of each tag that leads to one, by the tag's short name.
std::map<std::string, std::string> tags_of(const Repository& repository);

/// The short names of local and remote branches and of tags, for hints.
Strings ref_names(const Repository& repository);

}  // namespace assay
