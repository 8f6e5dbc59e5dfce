// SPDX-License-Identifier: Apache-2.0
#include "release/votes/call.h"

#include <algorithm>

#include "release/candidate/checksum_file.h"
#include "support/encoding.h"
#include "support/errors.h"
#include "support/hasher.h"
#include "support/input.h"
#include "support/regex.h"

namespace assay::release {
namespace {

bool is_artifact(const fs::path& path) {
  const std::string name = path.filename();
  return !name.starts_with('.') &&
         (!package_suffix(name).empty() || fs::exists(path.string() + ".asc"));
}

CalledFile staged_file(const fs::path& path, const std::string& name, Strings& warnings) {
  CalledFile file{.name = name, .sha512 = hex_digest(Hash::sha512, FileReader(path).as_read())};
  if (!fs::exists(path.string() + ".asc")) warnings.push_back(name + " has no signature");
  if (!fs::exists(path.string() + ".sha512")) return file;
  constexpr std::size_t largest = std::size_t{16} << 20U;
  const auto claims = read_checksum_file(read_input(path.string() + ".sha512", largest));
  if (std::ranges::find(claims, file.sha512, &Claim::digest) == claims.end()) {
    warnings.push_back(name + ".sha512 does not hold the digest of the file");
  }
  return file;
}

/// Orders 1.9 before 1.10, 2.0-beta before 2.0, and each candidate before its release.
auto order_of(const Version& version) {
  std::vector<long> numbers;
  Strings words;
  for (const auto& word : words_in(version.number)) {
    const auto number = parse_integer<long>(word);
    if (number && words.empty()) {
      numbers.push_back(*number);
    } else {
      words.push_back(word);
    }
  }
  while (!numbers.empty() && numbers.back() == 0) numbers.pop_back();
  return std::tuple(numbers, words.empty(), words, version.rc.empty(),
                    parse_integer<long>(version.rc).value_or(0));
}

}  // namespace

std::vector<CalledFile> staged_files(const fs::path& path, Strings& warnings) {
  if (fs::is_regular_file(path)) return {staged_file(path, path.filename(), warnings)};
  const std::string hint = "give the folder that `assay candidate` wrote";
  if (!fs::is_directory(path)) {
    throw UserError({.place = {.file = path}, .cause = "there is no such folder", .hint = hint});
  }
  std::vector<fs::path> paths;
  for (auto entry = fs::recursive_directory_iterator(path); entry != end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (entry->is_regular_file() && is_artifact(entry->path())) paths.push_back(entry->path());
  }
  if (paths.empty()) {
    throw UserError(
        {.place = {.file = path}, .cause = "the folder holds no artifact", .hint = hint});
  }
  std::ranges::sort(paths);
  std::vector<CalledFile> files;
  files.reserve(paths.size());
  for (const auto& file : paths) {
    files.push_back(staged_file(file, file.lexically_relative(path), warnings));
  }
  return files;
}

std::string tag_of_version(const Repository& repository, const Version& version,
                           const std::optional<matrix::Template>& form) {
  Strings fitting;
  for (const auto& entry : tags_of(repository)) {
    const Version tagged = version_in(entry.first, form);
    if (!version.number.empty() && is_same_version(tagged.number, version.number) &&
        (version.rc.empty() || tagged.rc == version.rc)) {
      fitting.push_back(entry.first);
    }
  }
  if (fitting.size() == 1) return fitting[0];
  throw UserError({.cause = fitting.empty() ? "no tag fits the names of the candidate's files"
                                            : "several tags fit: " + list_some(fitting, 5),
                   .hint = "name the candidate's tag with --tag"});
}

std::string previous_tag(const Repository& repository, const Version& version,
                         const std::optional<matrix::Template>& form) {
  // A project that tags only candidates released the last one, so those come second.
  std::optional<std::pair<bool, decltype(order_of(version))>> best;
  std::string name;
  for (const auto& entry : tags_of(repository)) {
    const Version tagged = version_in(entry.first, form);
    if (tagged.number.empty() || order_of(tagged) >= order_of(version)) continue;
    const std::pair rank(tagged.rc.empty() || is_same_version(tagged.number, version.number),
                         order_of(tagged));
    if (best && rank <= *best) continue;
    best = rank;
    name = entry.first;
  }
  return name;
}

std::string commit_named(const Repository& repository, const std::string& revision) {
  if (auto commit = resolve_commit(repository, revision)) return *commit;
  throw UserError({.cause = "unknown ref '" + revision + "'",
                   .hint = did_you_mean(revision, ref_names(repository))});
}

std::vector<Commit> changes_since(const Repository& repository, const std::string& since,
                                  const std::string& commit) {
  std::vector<Commit> changes;
  for (const auto& id : commits_between(repository, {commit_named(repository, since)}, commit)) {
    Commit change = read_commit(repository, id);
    if (change.parents.size() < 2) changes.push_back(std::move(change));
  }
  return changes;
}

}  // namespace assay::release
