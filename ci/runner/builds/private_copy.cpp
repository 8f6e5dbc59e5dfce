// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/builds/private_copy.h"

#include <algorithm>

#include "ci/runner/builds/file_states.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

void copy_link(const fs::path& link, const fs::path& source, const fs::path& copy) {
  const fs::path place = copy / link.lexically_relative(source);
  fs::path target = fs::read_symlink(link);
  const fs::path whole = (link.parent_path() / target).lexically_normal();
  if (!is_within(whole, source)) {
    target = link.parent_path() / target;
  } else if (!is_within((place.parent_path() / target).lexically_normal(), copy)) {
    target = whole.lexically_relative(link.parent_path());
  }
  fs::create_symlink(target, place);
}

bool holds_only_folders(const fs::path& dir) {
  std::error_code error;
  for (fs::recursive_directory_iterator entry(dir, error), end; entry != end;
       entry.increment(error)) {
    if (entry->is_symlink() || !entry->is_directory()) return false;
  }
  return !error;
}

/// Such as a submodule that was never fetched, or a folder that a Makefile expects for its objects.
void copy_empty_folders(const fs::path& from, const fs::path& to) {
  for (const auto& entry : fs::directory_iterator(from)) {
    if (entry.is_symlink() || !entry.is_directory()) continue;
    const fs::path place = to / entry.path().filename();
    if (!fs::exists(place) && holds_only_folders(entry)) fs::create_directory(place);
    if (fs::is_directory(place)) copy_empty_folders(entry, place);
  }
}

void copy_files(const Snapshot& snapshot, const fs::path& source, const fs::path& copy) {
  std::vector<fs::path> leftovers;
  auto oldest = fs::file_time_type::clock::now();
  for (const auto& [name, entry] : snapshot.files) {
    const fs::path path = snapshot.top / name;
    // A file that has gone since makes the run incomplete in any case.
    if (!is_within(path, source) || !fs::exists(fs::symlink_status(path))) continue;
    const fs::path place = copy / path.lexically_relative(source);
    fs::create_directories(place.parent_path());
    if (entry.mode == GitEntry::link) {
      copy_link(path, source, copy);
      continue;
    }
    fs::copy_file(path, place);
    const auto time = fs::last_write_time(path);
    fs::last_write_time(place, time);
    oldest = std::min(oldest, time);
    if (!snapshot.committed.contains(name) && is_compiled(place)) leftovers.push_back(place);
  }
  for (const auto& path : leftovers) fs::last_write_time(path, oldest - std::chrono::seconds(2));
}

void lend_repositories(const Snapshot& snapshot, const fs::path& source, const fs::path& copy) {
  // Outer ones come first, so that the one nearest above `source` is the one that stays.
  std::map<fs::path, std::pair<fs::path, std::string>> lenders;
  lenders[copy] = {snapshot.top, snapshot.source.commit};
  for (const auto& [name, commit] : snapshot.source.submodules) {
    const fs::path dir = snapshot.top / name;
    if (is_within(source, dir)) {
      lenders[copy] = {dir, commit};
    } else if (is_within(dir, source)) {
      lenders[copy / dir.lexically_relative(source)] = {dir, commit};
    }
  }
  for (const auto& [place, lender] : lenders) {
    const auto& [dir, commit] = lender;
    if (commit.empty()) continue;
    if (const auto repository = Repository::discover(dir)) repository->lend(place, commit);
  }
}

}  // namespace

void make_private_copy(const Snapshot& snapshot, const fs::path& source, const fs::path& copy) {
  try {
    copy_files(snapshot, source, copy);
    copy_empty_folders(source, copy);
  } catch (const fs::filesystem_error& error) {
    throw WorkError({.cause = "cannot make the private copy of " + error.path1().string() + ": " +
                              error.code().message()});
  }
  lend_repositories(snapshot, source, copy);
}

}  // namespace assay::ci
