// SPDX-License-Identifier: Apache-2.0
#include "ci/store/state_dir.h"

#include "support/errors.h"
#include "support/removal.h"

namespace assay::ci {
namespace {

void require_writable(const fs::path& root) {
  fs::path nearest = root;
  while (nearest.has_relative_path() && access(nearest.c_str(), F_OK) != 0)
    nearest = nearest.parent_path();
  if (access(nearest.c_str(), W_OK) == 0) return;
  const std::string reason = std::generic_category().message(errno);
  throw WorkError(
      {.place = {.file = root},
       .cause = "the state folder cannot be written: " + reason,
       .hint = nearest == root
                   ? "copy it to where you may write, and name the copy with --state-dir"
                   : "name another with --state-dir"});
}

}  // namespace

std::uintmax_t size_on_disk(const fs::path& path) {
  std::error_code error;
  const auto status = fs::symlink_status(path, error);
  if (!fs::is_directory(status)) return fs::is_regular_file(status) ? fs::file_size(path) : 0;
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::directory_iterator(path, error)) bytes += size_on_disk(entry.path());
  return bytes;
}

void StateDir::create() const {
  require_writable(root);
  // The Cache Directory Tagging standard also keeps backup tools out of the build trees.
  const fs::path tag = root / "builds" / "CACHEDIR.TAG";
  if (fs::exists(tag) && fs::exists(lock())) return;
  for (const auto& path : {scratch(), work_tree(), candidates(), root / "builds", root / "reports",
                           root / ".gitignore"}) {
    // Another assay may be making the folder right now, and makes the lock first.
    if (fs::exists(path) && !fs::exists(lock()) && !fs::exists(database())) {
      throw UserError({.place = {.file = root},
                       .cause = "the state folder already holds '" + path.filename().string() +
                                "', which assay would overwrite",
                       .hint = "give --state-dir a folder of its own"});
    }
  }
  fs::create_directories(root);
  try_lock(lock());
  write_file(tag, "Signature: 8a477f597d28d172789f06886806bc55\n");
  write_file(root / ".gitignore", "*\n");
}

std::uintmax_t StateDir::clean(bool runs_too) const {
  std::vector<fs::path> paths = {work_tree(), candidates()};
  for (const auto& entry : fs::directory_iterator(root / "builds")) {
    if (entry.is_directory()) paths.push_back(entry.path());
  }
  if (runs_too) {
    paths.insert(paths.end(),
                 {root / "reports", database(), root / "runs.db-wal", root / "runs.db-shm"});
  }
  std::uintmax_t freed = 0;
  for (const auto& path : paths) {
    freed += size_on_disk(path);
    remove_whole_tree(path);
  }
  return freed;
}

void StateDir::mark_latest(const std::string& run) const {
  fs::create_directories(reports(run));
  const fs::path draft = reports(".latest-" + run);
  fs::remove(draft);
  fs::create_directory_symlink(run, draft);
  fs::rename(draft, reports("latest"));
}

}  // namespace assay::ci
