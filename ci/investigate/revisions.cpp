// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/revisions.h"

#include "support/errors.h"

namespace assay::ci {

Repository repository_of(const fs::path& project_root) {
  auto repository = Repository::discover(project_root);
  if (!repository)
    throw UserError({.cause = project_root.string() + " is not in a git repository",
                     .hint = "run this in a clone of the project, or name one with -C DIR"});
  return std::move(*repository);
}

std::string commit_named(const Repository& repository, const std::string& revision,
                         const std::string& flag) {
  if (auto commit = resolve_commit(repository, revision)) return std::move(*commit);
  throw UserError({.cause = flag + " " + revision + ": the repository has no such commit",
                   .hint = did_you_mean(revision, ref_names(repository))});
}

std::vector<Commit> commits_after(const Repository& repository, const Strings& hidden,
                                  const std::string& tip) {
  std::vector<Commit> commits;
  try {
    for (const auto& id : commits_between(repository, hidden, tip)) {
      commits.push_back(read_commit(repository, id));
      commits.back().message.clear();
    }
  } catch (const WorkError& error) {
    throw WorkError(
        {.cause = error.what(), .hint = "in a shallow clone, run 'git fetch --unshallow'"});
  }
  return commits;
}

std::string run_named(Store& store, const fs::path& project_root, const std::string& name) {
  if (auto id = store.find_run(name)) return std::move(*id);
  const auto repository = Repository::discover(project_root);
  const auto commit = repository ? resolve_commit(*repository, name) : std::nullopt;
  if (!commit) {
    throw UserError({.cause = "'" + name + "' is neither a stored run nor a commit",
                     .hint = "'assay show' prints the last run's id"});
  }
  for (const auto& id : store.runs()) {
    const RunStart start = store.load_start(id);
    if (start.source.commit == *commit && start.source.modified.empty() &&
        !store.load_records(id).end.finished.empty())
      return id;
  }
  throw UserError({.cause = "no stored run tested " + name + " (" + commit->substr(0, 10) +
                            ") without uncommitted changes",
                   .hint = "check it out and start 'assay run' there, with the same state folder"});
}

}  // namespace assay::ci
