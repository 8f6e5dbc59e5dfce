// SPDX-License-Identifier: Apache-2.0
#include "support/git.h"

#include "support/errors.h"
#include "support/git_handles.h"
#include "support/text.h"

namespace assay {
namespace git {

void start() {
  [[maybe_unused]] static const int started = git_libgit2_init();
}

void check(int code, const std::string& action) {
  if (code >= 0) return;
  const git_error* error = git_error_last();
  const std::string reason = error ? error->message : "unknown error";
  // libgit2 1.5 says only that it looked for the setting.
  if (code == GIT_EOWNER || contains(reason, "'safe.directory'")) {
    throw WorkError({.cause = "cannot " + action + ": it belongs to another user",
                     .hint = "if you trust it, run 'git config --global --add safe.directory DIR' "
                             "with its top folder"});
  }
  throw WorkError(
      {.cause = "cannot " + action + ": " + reason,
       .hint = "check the repository with 'git fsck'; in a shallow or partial clone, fetch more"});
}

git_oid parse_id(const std::string& text) {
  git_oid id{};
  check(git_oid_fromstr(&id, text.c_str()), "read the git id " + text);
  return id;
}

CommitHandle find_commit(const Repository& repository, const std::string& id) {
  const git_oid oid = parse_id(id);
  git_commit* raw = nullptr;
  check(git_commit_lookup(&raw, repository.handle(), &oid), "read commit " + id);
  return CommitHandle(raw);
}

TreeHandle tree_of(const git_commit& commit) {
  git_tree* raw = nullptr;
  check(git_commit_tree(&raw, &commit),
        std::string("read commit ") + git_oid_tostr_s(git_commit_id(&commit)));
  return TreeHandle(raw);
}

}  // namespace git
namespace {

using git::check;
using git::parse_id;

int add_tree_entry(const char* folder, const git_tree_entry* entry, void* tree) {
  if (git_tree_entry_type(entry) != GIT_OBJECT_TREE) {
    (*static_cast<GitTree*>(tree))[std::string(folder) + git_tree_entry_name(entry)] = {
        .mode = git_tree_entry_filemode(entry), .id = git_oid_tostr_s(git_tree_entry_id(entry))};
  }
  return 0;
}

}  // namespace

Repository::Repository(git_repository* handle) : handle_(handle, git_repository_free) {}

std::optional<Repository> Repository::open(const fs::path& dir) {
  git::start();
  git_buf found{};
  const Handle<git_buf, git_buf_dispose> own_found(&found);
  const int code = git_repository_discover(&found, dir.c_str(), 0, nullptr);
  if (code == GIT_ENOTFOUND) return std::nullopt;
  check(code, "look for a git repository");
  git_repository* raw = nullptr;
  check(git_repository_open_ext(&raw, dir.c_str(), 0, nullptr), "open the git repository");
  return Repository(raw);
}

std::optional<Repository> Repository::discover(const fs::path& dir) {
  auto repository = open(dir);
  return repository && !repository->is_bare() ? repository : std::nullopt;
}

bool Repository::is_bare() const {
  return git_repository_is_bare(handle_.get()) != 0;
}

fs::path Repository::root() const {
  return fs::canonical(git_repository_workdir(handle_.get()));
}

std::string Repository::head() const {
  if (git_repository_head_unborn(handle_.get()) == 1) return {};
  git_oid id{};
  check(git_reference_name_to_id(&id, handle_.get(), "HEAD"), "read HEAD");
  return git_oid_tostr_s(&id);
}

GitTree Repository::tree(const std::string& commit) const {
  const git::TreeHandle tree = git::tree_of(*git::find_commit(*this, commit));
  GitTree entries;
  check(git_tree_walk(tree.get(), GIT_TREEWALK_PRE, add_tree_entry, &entries),
        "read commit " + commit);
  return entries;
}

GitTree Repository::index() const {
  git_index* raw = nullptr;
  if (git_repository_index(&raw, handle_.get()) < 0) return {};
  const Handle<git_index, git_index_free> owner(raw);
  GitTree entries;
  for (std::size_t i = 0; i < git_index_entrycount(raw); ++i) {
    const git_index_entry* entry = git_index_get_byindex(raw, i);
    entries[entry->path] = {.mode = static_cast<int>(entry->mode),
                            .id = git_oid_tostr_s(&entry->id)};
  }
  return entries;
}

bool Repository::is_ignored(const std::string& path) const {
  int ignored = 0;
  check(git_ignore_path_is_ignored(&ignored, handle_.get(), path.c_str()), "read .gitignore");
  return ignored != 0;
}

std::string Repository::filtered_id(const std::string& path) const {
  git_oid id{};
  const int code =
      git_repository_hashfile(&id, handle_.get(), path.c_str(), GIT_OBJECT_BLOB, nullptr);
  return code < 0 ? "" : git_oid_tostr_s(&id);
}

std::optional<std::string> Repository::blob(const std::string& id) const {
  const git_oid oid = parse_id(id);
  git_blob* raw = nullptr;
  if (git_blob_lookup(&raw, handle_.get(), &oid) < 0) return std::nullopt;
  const Handle<git_blob, git_blob_free> owner(raw);
  return std::string(static_cast<const char*>(git_blob_rawcontent(raw)), git_blob_rawsize(raw));
}

void Repository::lend(const fs::path& dir, const std::string& commit) const {
  const std::string action = "make a repository in " + dir.string();
  const fs::path objects = fs::path(git_repository_commondir(handle_.get())) / "objects";
  write_file(dir / ".git/objects/info/alternates", objects.string() + "\n");
  if (const auto shallow = try_read_file(objects.parent_path() / "shallow")) {
    write_file(dir / ".git/shallow", *shallow);
  }
  git_repository* raw = nullptr;
  check(git_repository_init(&raw, dir.c_str(), 0), action);
  const Repository borrower(raw);
  const git_oid id = parse_id(commit);
  check(git_repository_set_head_detached(raw, &id), action);

  git_object* head = nullptr;
  check(git_object_lookup(&head, raw, &id, GIT_OBJECT_COMMIT), action);
  const Handle<git_object, git_object_free> own_head(head);
  check(git_reset(raw, head, GIT_RESET_MIXED, nullptr), action);

  std::string tags;
  const auto add_tag = [](const char* name, git_oid* target, void* text) {
    *static_cast<std::string*>(text) += std::string(git_oid_tostr_s(target)) + " " + name + "\n";
    return 0;
  };
  check(git_tag_foreach(handle_.get(), add_tag, &tags), action);
  write_file(dir / ".git/packed-refs", tags);
}

std::string unified_diff(const std::string& path, const std::optional<std::string>& before,
                         const std::optional<std::string>& after) {
  git::start();
  git_patch* raw = nullptr;
  check(git_patch_from_buffers(&raw, before ? before->data() : nullptr, before ? before->size() : 0,
                               path.c_str(), after ? after->data() : nullptr,
                               after ? after->size() : 0, path.c_str(), nullptr),
        "compare " + path);
  const Handle<git_patch, git_patch_free> owner(raw);
  git_buf text{};
  const Handle<git_buf, git_buf_dispose> own_text(&text);
  check(git_patch_to_buf(&text, raw), "compare " + path);
  return {text.ptr, text.size};
}

}  // namespace assay
