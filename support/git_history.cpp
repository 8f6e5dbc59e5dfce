// SPDX-License-Identifier: Apache-2.0
#include "support/git_history.h"

#include "support/git_handles.h"

namespace assay {
namespace {

using git::check;

Strings full_ref_names(const Repository& repository) {
  Strings names;
  const auto add = [](const char* name, void* list) {
    static_cast<Strings*>(list)->emplace_back(name);
    return 0;
  };
  check(git_reference_foreach_name(repository.handle(), add, &names), "list the repository's refs");
  return names;
}

}  // namespace

std::optional<std::string> resolve_commit(const Repository& repository,
                                          const std::string& revision) {
  git_object* raw = nullptr;
  if (git_revparse_single(&raw, repository.handle(), revision.c_str()) < 0) return std::nullopt;
  const Handle<git_object, git_object_free> named(raw);
  if (git_object_peel(&raw, named.get(), GIT_OBJECT_COMMIT) < 0) return std::nullopt;
  const Handle<git_object, git_object_free> commit(raw);
  return git_oid_tostr_s(git_object_id(raw));
}

Commit read_commit(const Repository& repository, const std::string& id) {
  const git::CommitHandle handle = git::find_commit(repository, id);
  const git_signature& author = *git_commit_author(handle.get());
  const char* subject = git_commit_summary(handle.get());
  Commit commit{.id = git_oid_tostr_s(git_commit_id(handle.get())),
                .author = author.name,
                .committed = git_commit_time(handle.get()),
                .subject = subject ? subject : "",
                .message = git_commit_message(handle.get())};
  for (unsigned i = 0; i < git_commit_parentcount(handle.get()); ++i) {
    commit.parents.emplace_back(git_oid_tostr_s(git_commit_parent_id(handle.get(), i)));
  }
  return commit;
}

Strings commits_between(const Repository& repository, const Strings& hidden,
                        const std::string& tip) {
  const std::string action = "read the history of " + tip;
  git_revwalk* raw = nullptr;
  check(git_revwalk_new(&raw, repository.handle()), action);
  const Handle<git_revwalk, git_revwalk_free> owner(raw);
  check(git_revwalk_sorting(raw, unsigned{GIT_SORT_TOPOLOGICAL} | unsigned{GIT_SORT_TIME}), action);
  git_oid id = git::parse_id(tip);
  check(git_revwalk_push(raw, &id), action);
  for (const auto& commit : hidden) {
    id = git::parse_id(commit);
    check(git_revwalk_hide(raw, &id), action);
  }
  Strings commits;
  for (int code = 0; (code = git_revwalk_next(&id, raw)) != GIT_ITEROVER;) {
    check(code, action);
    commits.emplace_back(git_oid_tostr_s(&id));
  }
  return commits;
}

std::optional<std::string> merge_base(const Repository& repository, const std::string& one,
                                      const std::string& other) {
  const git_oid first = git::parse_id(one);
  const git_oid second = git::parse_id(other);
  git_oid base{};
  const int code = git_merge_base(&base, repository.handle(), &first, &second);
  if (code == GIT_ENOTFOUND) return std::nullopt;
  check(code, "find where " + one + " and " + other + " part");
  return git_oid_tostr_s(&base);
}

std::map<std::string, std::string> tags_of(const Repository& repository) {
  constexpr std::string_view prefix = "refs/tags/";
  std::map<std::string, std::string> tags;
  for (const auto& name : full_ref_names(repository)) {
    if (!name.starts_with(prefix)) continue;
    if (const auto commit = resolve_commit(repository, name))
      tags[name.substr(prefix.size())] = *commit;
  }
  return tags;
}

Strings ref_names(const Repository& repository) {
  Strings names;
  for (const auto& name : full_ref_names(repository)) {
    for (const std::string_view prefix : {"refs/heads/", "refs/tags/", "refs/remotes/"}) {
      if (name.starts_with(prefix)) names.push_back(name.substr(prefix.size()));
    }
  }
  return names;
}

}  // namespace assay
