// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/unpack.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "release/candidate/entry_paths.h"
#include "release/candidate/exported.h"
#include "support/git_history.h"
#include "support/hasher.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

using Type = ArchiveEntry::Type;

void write_new_file(const fs::path& path, const ArchiveEntry& entry, const Read& content) {
  const mode_t mode = (entry.mode & 0100U) != 0 ? 0755 : 0644;
  const Fd file(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!file.is_open()) throw_errno("write", path.native());
  for (auto piece = content(); !piece.empty(); piece = content()) {
    if (!write_all(file.get(), piece)) throw_errno("write", path.native());
  }
  // Autotools' outputs must not look older than their inputs.
  const std::array<timespec, 2> times = {{{.tv_nsec = UTIME_OMIT}, {.tv_sec = entry.modified}}};
  if (futimens(file.get(), times.data()) != 0) throw_errno("write", path.native());
}

std::string from_lfs(const TagTree& tree, const std::string& path, const std::string& digest) {
  const fs::path store =
      git_dir(tree.parts.at(tree.files.at(path).part).repository) / "lfs/objects";
  auto content = try_read_file(store / digest.substr(0, 2) / digest.substr(2, 2) / digest);
  if (!content || hex_digest(Hash::sha256, *content) != digest) {
    throw WorkError({.cause = path + " is kept in Git LFS, and the repository lacks its content",
                     .hint = "run 'git lfs fetch' for the tag"});
  }
  return std::move(*content);
}

}  // namespace

Unpacker::Unpacker(fs::path top) : top_(std::move(top)) {
  fs::create_directories(top_);
}

fs::path Unpacker::place_of(const std::string& stored) const {
  const auto path = safe_path(stored);
  if (!path)
    throw WorkError({.cause = "the path " + stored + " leads out of its folder",
                     .hint = "do not unpack this candidate; tell the release manager"});
  return top_ / *path;
}

void Unpacker::add(const ArchiveEntry& entry, const Read& content) {
  const fs::path place = place_of(entry.path);
  fs::create_directories(entry.type == Type::folder ? place : place.parent_path());
  if (entry.type == Type::file) write_new_file(place, entry, content);
  if (entry.type == Type::hardlink) fs::create_hard_link(place_of(entry.target), place);
  if (entry.type == Type::symlink) links_.emplace_back(place, entry.target);
}

void Unpacker::finish() {
  // Each link's folder exists already, so a link of the same name as one fails to be made.
  for (const auto& [place, target] : links_) fs::create_symlink(target, place);
}

fs::path unpack(const Package& package, const fs::path& dir, const Outside& outside) {
  const Contents& contents = *package.contents;
  const auto is_tagged = [&](const std::string& stored) {
    const auto member = contents.members.find(
        fs::path(stored).lexically_normal().lexically_relative(contents.root));
    return member != contents.members.end() && member->second.type != Type::folder &&
           !member->second.is_litter;
  };
  Unpacker unpacker(dir);
  read_archive(package.artifact.file, [&](const ArchiveEntry& entry, const Read& content) {
    throw_if_stopped(outside.http.stop);
    if (litter_in(entry.path) != Litter::certain || is_tagged(entry.path))
      unpacker.add(entry, content);
  });
  unpacker.finish();
  return dir / package.contents->root;
}

void export_tag(const TagTree& tree, const PathSet& excluded, const fs::path& dir,
                const Outside& outside) {
  for (const auto& [path, trouble] : tree.submodules) {
    if (trouble.empty()) continue;
    throw WorkError(
        {.cause =
             std::string("cannot read the submodule ").append(path).append(": ").append(trouble),
         .hint = "to leave it out, list it in 'release.exclude'"});
  }
  const std::int64_t time = read_commit(tree.parts.front().repository, tree.commit()).committed;
  Unpacker unpacker(dir);
  for (const auto& [path, file] : tree.files) {
    throw_if_stopped(outside.http.stop);
    if (file.rules.is_ignored || excluded.covers(path)) continue;
    if (contains("/" + to_lower(path) + "/", "/.git/"))
      throw WorkError(
          {.cause = "the tag holds the path " + path, .hint = "remove that path, and tag again"});
    std::string content = exported_content(tree, path, outside.git());
    if (const auto digest = file.rules.is_in_lfs ? lfs_digest(content) : std::nullopt)
      content = from_lfs(tree, path, *digest);
    const bool is_link = file.entry.mode == GitEntry::link;
    std::string_view rest = content;
    unpacker.add({.path = path,
                  .type = is_link ? Type::symlink : Type::file,
                  .target = is_link ? content : "",
                  .mode = static_cast<unsigned>(file.entry.mode),
                  .modified = time},
                 [&] { return std::exchange(rest, {}); });
  }
  unpacker.finish();
}

void read_paths(const fs::path& dir, const Strings& paths, const OnEntry& on_entry) {
  const Read nothing = [] { return std::string_view(); };
  for (const auto& path : paths) {
    const fs::path place = dir / path;
    const fs::file_status status = fs::symlink_status(place);
    if (fs::is_regular_file(status)) {
      FileReader file(place);
      const bool runs = (status.permissions() & fs::perms::owner_exec) != fs::perms::none;
      on_entry({.path = path, .mode = runs ? 0755U : 0644U, .size = file.size()}, file.as_read());
    } else if (fs::is_symlink(status)) {
      on_entry(
          {.path = path, .type = Type::symlink, .target = fs::read_symlink(place), .mode = 0777},
          nothing);
    } else if (fs::is_directory(status)) {
      on_entry({.path = path, .type = Type::folder, .mode = 0755}, nothing);
    }
  }
}

Strings paths_below(const fs::path& dir) {
  Strings paths;
  for (const auto& entry : fs::recursive_directory_iterator(dir)) {
    paths.push_back(entry.path().lexically_relative(dir));
  }
  // By whole names, so that nothing comes between a folder and what it holds.
  std::ranges::sort(paths, [](const std::string& one, const std::string& other) {
    const auto rank = [](char c) { return c == '/' ? 0U : static_cast<unsigned char>(c); };
    return std::ranges::lexicographical_compare(one, other, {}, rank, rank);
  });
  return paths;
}

}  // namespace assay::release
