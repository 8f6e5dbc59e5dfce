// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/source/history.h"

#include "support/digest.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

constexpr std::uintmax_t largest_file = std::uintmax_t{16} << 20U;
constexpr std::uintmax_t most_bytes_stored = std::uintmax_t{128} << 20U;
constexpr std::size_t longest_diff = std::size_t{1} << 20U;

[[noreturn]] void cannot_restore(const std::string& cause) {
  throw WorkError({.cause = "the source of that run cannot be restored: " + cause,
                   .hint = "bring the project's files back to that state, and try again"});
}

/// The commits that a Source names, by the prefix of their paths.
class Commits {
 public:
  Commits(const Source& source, const fs::path& top) {
    if (!source.commit.empty()) add(top, "", source.commit);
    for (const auto& [path, commit] : source.submodules) {
      if (!commit.empty()) add(top, path + "/", commit);
    }
  }

  GitTree own_tree() const { return parts_.at(0).repository.tree(parts_[0].commit); }

  GitTree files() const {
    GitTree files;
    for (const auto& part : parts_) {
      for (const auto& [path, entry] : part.repository.tree(part.commit)) {
        if (entry.mode != GitEntry::submodule) files[part.prefix + path] = entry;
      }
    }
    return files;
  }

  std::optional<std::string> blob(const std::string& id) const {
    for (const auto& part : parts_) {
      if (auto content = part.repository.blob(id)) return content;
    }
    return std::nullopt;
  }

  void lend_to(const fs::path& destination) const {
    for (const auto& part : parts_) part.repository.lend(destination / part.prefix, part.commit);
  }

 private:
  struct Part {
    std::string prefix;
    std::string commit;
    Repository repository;
  };

  void add(const fs::path& top, const std::string& prefix, const std::string& commit) {
    auto repository = prefix.empty() ? Repository::discover(top) : submodule_at(top, prefix);
    if (!repository)
      throw WorkError({.cause = (top / prefix).string() + " is no git repository",
                       .hint = "run this in a clone of the project, or name one with -C DIR"});
    parts_.push_back({.prefix = prefix, .commit = commit, .repository = *repository});
  }

  std::vector<Part> parts_;
};

std::optional<std::string> small_content(const fs::path& path, const GitEntry& entry) {
  std::error_code error;
  if (entry.mode != GitEntry::link && fs::file_size(path, error) > largest_file) return {};
  auto content = content_on_disk(path, entry);
  return content && blob_id(*content) == entry.id ? content : std::nullopt;
}

std::string diff_of(const Snapshot& snapshot) {
  const Commits commits(snapshot.source, snapshot.top);
  std::string diff;
  for (const auto& [path, entry] : snapshot.source.changes) {
    const auto before = snapshot.committed.find(path);
    if (before == snapshot.committed.end()) continue;
    if (diff.size() > longest_diff) return diff + "[further changes left out]\n";
    const auto after = entry.id.empty() ? std::nullopt : small_content(snapshot.top / path, entry);
    if (after || entry.id.empty())
      diff += unified_diff(path, commits.blob(before->second.id), after);
  }
  return diff;
}

/// Removes all that is not wanted. An unwanted link goes too, so no write passes through one.
void prune(const fs::path& dir, const std::string& prefix, const GitTree& wanted) {
  const std::vector<fs::path> paths(fs::directory_iterator(dir), {});
  for (const auto& path : paths) {
    const std::string name = prefix + path.filename().native();
    const auto inside = wanted.lower_bound(name + "/");
    if (!fs::is_directory(fs::symlink_status(path))) {
      if (!wanted.contains(name)) fs::remove(path);
    } else if (inside != wanted.end() && inside->first.starts_with(name + "/")) {
      prune(path, name + "/", wanted);
    } else {
      remove_tree(path);
    }
  }
}

void write_entry(const fs::path& path, const GitEntry& entry, const std::string& content) {
  fs::remove(path);
  fs::create_directories(path.parent_path());
  if (entry.mode == GitEntry::link) {
    fs::create_symlink(content, path);
    return;
  }
  write_file(path, content);
  if (entry.mode == GitEntry::executable) {
    fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
  }
}

void write_source(const Source& source, const fs::path& top, Store& store,
                  const fs::path& destination) {
  const Commits commits(source, top);
  GitTree wanted = commits.files();
  for (const auto& [path, entry] : source.changes) {
    wanted[path] = entry;
    if (entry.id.empty()) wanted.erase(path);
  }
  if (digest_of_tree(wanted) != source.digest) {
    throw WorkError({.cause = "the record does not add up to the files that were tested",
                     .hint = "use the failure's 'assay run' line on a checkout of that source"});
  }
  fs::create_directories(destination);
  prune(destination, "", wanted);
  for (const auto& path : differences(scan_folder(destination, {}), wanted)) {
    const GitEntry& entry = wanted.at(path);
    auto content = commits.blob(entry.id);
    if (!content) content = store.blob(entry.id);
    if (!content) content = content_on_disk(top / path, entry);
    if (!content || blob_id(*content) != entry.id) {
      throw WorkError(
          {.cause = path + " has changed, and no copy of it was kept (files that are "
                           "very large or hold a secret are not)",
           .hint = "put the file back as it was, or use the failure's 'assay run' line"});
    }
    write_entry(destination / path, entry, *content);
  }
  commits.lend_to(destination);
}

void add_submodules(Source& source, const fs::path& top, const std::string& prefix,
                    const GitTree& tree, const Pins& pins) {
  for (const auto& [name, entry] : tree) {
    const std::string path = prefix + name;
    const auto inner = entry.mode == GitEntry::submodule ? submodule_at(top, path) : std::nullopt;
    if (!inner) continue;
    const auto pin = pins.find(path);
    const std::string& commit = source.submodules[path] =
        pin == pins.end() ? entry.id : pin->second;
    add_submodules(source, top, path + "/", inner->tree(commit), pins);
  }
}

}  // namespace

std::optional<Repository> submodule_at(const fs::path& top, const std::string& path) {
  if (fs::exists(top / path / ".git")) return Repository::discover(top / path);
  const fs::path kept = top / ".git/modules" / path;
  return fs::exists(kept / "HEAD") ? Repository::open(kept) : std::nullopt;
}

Source source_at(const fs::path& top, const std::string& prefix, const Pins& pins) {
  Source source{.prefix = prefix, .in_git = true, .commit = pins.at("")};
  add_submodules(source, top, "", Commits(source, top).own_tree(), pins);
  source.digest = digest_of_tree(Commits(source, top).files());
  return source;
}

void save_uncommitted(Snapshot& snapshot, Store& store, const Masker& masker) {
  std::uintmax_t stored = 0;
  for (const auto& [path, entry] : snapshot.source.changes) {
    if (entry.id.empty() || stored > most_bytes_stored || store.has_blob(entry.id)) continue;
    const auto content = small_content(snapshot.top / path, entry);
    if (!content || masker.mask(*content) != *content) continue;
    store.put_blob(entry.id, *content);
    stored += content->size();
  }
  snapshot.source.diff = masker.mask(printable(diff_of(snapshot)));
}

void restore_source(const Source& source, const fs::path& top, Store& store,
                    const fs::path& destination) {
  try {
    write_source(source, top, store, destination);
  } catch (const WorkError& error) {
    cannot_restore(error.what());
  }
}

TestedFiles::TestedFiles(const Source& source, const fs::path& top, Store& store) : store_(store) {
  try {
    const Commits commits(source, top);
    committed_ = commits.files();
    committed_blob_ = [commits](const std::string& id) { return commits.blob(id); };
  } catch (const WorkError&) {
    committed_.clear();  // Without the commits there are still the stored files.
  }
  for (const auto& [path, entry] : source.changes) {
    committed_.erase(path);
    if (!entry.id.empty()) changed_[path] = entry;
  }
}

std::optional<std::string> TestedFiles::read(const std::string& path) const {
  const GitTree& files = is_committed(path) ? committed_ : changed_;
  const auto found = files.find(path);
  if (found == files.end() || found->second.mode == GitEntry::link) return std::nullopt;
  return is_committed(path) ? committed_blob_(found->second.id) : store_.blob(found->second.id);
}

}  // namespace assay::ci
