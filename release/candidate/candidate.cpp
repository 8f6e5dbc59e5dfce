// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/candidate.h"

#include <algorithm>

#include "ci/runner/source/snapshot.h"
#include "matrix/project.h"
#include "release/candidate/entry_paths.h"
#include "release/candidate/stated_version.h"
#include "release/candidate/unpack.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

using ReadOwnFile = std::function<std::optional<std::string>(const std::string& path)>;

std::optional<std::string> file_in_archive(const StagedFile& archive, const std::string& path) {
  ContentsReader reader(
      {.surveys_headers = false, .texts = {path}, .packed_size = fs::file_size(archive.path)});
  try {
    read_archive(archive, [&](const ArchiveEntry& entry, const Read& content) {
      reader.add(entry, content);
    });
  } catch (const UserError&) {
    return std::nullopt;  // The check `archive` will say why.
  }
  const Contents contents = reader.finish();
  const auto found = contents.texts.find(path);
  return found == contents.texts.end() ? std::nullopt : std::optional(found->second);
}

void trust_project_file(Candidate& candidate, const ReadOwnFile& read) {
  const auto text = read("assay.yaml");
  if (!text) return;
  matrix::Release theirs = matrix::parse_project(*text, "the candidate's assay.yaml").release;
  for (const auto& name : theirs.exclude_from) {
    const auto list = read(safe_path(name).value_or(""));
    if (!list)
      throw UserError({.place = {.file = "the candidate's assay.yaml"},
                       .cause = "'exclude_from' names " + name + ", which the candidate lacks",
                       .hint = "leave out --trust-project-file, and tell the release manager"});
    for (auto& pattern : patterns_in(*list)) theirs.exclude.push_back(std::move(pattern));
  }
  adopt_settings(candidate.terms.release, theirs);
  candidate.notes.emplace_back(
      "the 'release' section of the candidate's own assay.yaml was trusted, but for its keys");
}

void choose_policy(Candidate& candidate) {
  matrix::PolicyChoice choice = candidate.terms.release.policy;
  if (choice.name.empty()) {
    Strings names;
    for (const auto& artifact : candidate.inventory.artifacts) names.push_back(artifact.file.name);
    choice.name = usual_policy(candidate.staging.origin, names);
  }
  // Files that were voted on have been compared with their tag.
  if (!candidate.terms.same_as.empty()) choice.checks.emplace("git", matrix::Demand::optional);
  candidate.policy = make_policy(choice);
}

/// The folder's name, the mail and the tag may each supply the rc that the archive's name lacks.
Version version_of(const Candidate& candidate, const std::string& archive) {
  const matrix::Release& release = candidate.terms.release;
  Version version = version_in(archive, release.archive);
  std::string_view folder = candidate.staging.folder;
  if (folder.ends_with('/')) folder.remove_suffix(1);
  const auto& call = candidate.staging.call;
  for (const Version& other :
       {version_in(folder.substr(folder.rfind('/') + 1)), call ? call->version : Version(),
        version_in(candidate.terms.tag, release.tag)}) {
    if (version.rc.empty()) version.rc = other.rc;
  }
  return version;
}

ContentsOrder order_for_source(const Candidate& candidate) {
  return {.surveys_headers = candidate.policy.is_asf() || candidate.policy.asks_for("headers") ||
                             !candidate.policy.licenses.forbid.empty(),
          .tag = candidate.tag.tree ? &*candidate.tag.tree : nullptr,
          .texts = files_that_state_versions(candidate.terms.release)};
}

Package read_artifact(Artifact artifact, const Candidate& candidate, bool copies,
                      const fs::path& work, const Outside& outside) {
  const bool is_zip = format_of(artifact.file) == ArchiveFormat::zip;
  if ((is_zip || (copies && artifact.is_source)) && !is_within(artifact.file.path, work)) {
    const fs::path copy = work / ("copy-" + std::to_string(candidate.packages.size()));
    fs::copy_file(std::exchange(artifact.file.path, copy), copy);
  }
  PackageOrder order{
      .keys = candidate.keys.ring.get(),
      .wants_sha256 = candidate.voted.has_value() || candidate.staging.call.has_value(),
      .contents = order_for_source(candidate)};
  if (!artifact.is_source) {
    order.contents = {.is_source = false,
                      .has_root = !is_zip || to_lower(artifact.file.name).ends_with(".zip"),
                      .surveys_headers = order.contents.surveys_headers};
  }
  return read_package(artifact, std::move(order), outside);
}

void add_tree(Candidate& candidate, const fs::path& dir, const Strings& paths,
              const Outside& outside) {
  choose_policy(candidate);
  ContentsOrder order = order_for_source(candidate);
  order.has_root = false;
  order.tag = nullptr;
  ContentsReader reader(std::move(order));
  read_paths(dir, paths, [&](const ArchiveEntry& entry, const Read& content) {
    throw_if_stopped(outside.http.stop);
    reader.add(entry, content);
  });
  candidate.packages.push_back({.artifact = {.is_source = true}, .contents = reader.finish()});
}

}  // namespace

Candidate read_candidate(const std::string& source, Terms terms, bool copies, const fs::path& work,
                         const Outside& outside) {
  Candidate candidate{
      .terms = std::move(terms), .git = outside.git(), .staging = gather(source, work, outside)};
  if (!candidate.terms.vote_mail.empty())
    candidate.staging.call = read_vote_call(read_text_source(candidate.terms.vote_mail));
  candidate.inventory = take_inventory(candidate.staging, candidate.terms);
  const auto& artifacts = candidate.inventory.artifacts;
  const auto has_source = [&] { return !artifacts.empty() && artifacts.front().is_source; };
  if (candidate.terms.trusts_project_file && has_source()) {
    trust_project_file(candidate, [&](const std::string& path) {
      return file_in_archive(artifacts.front().file, path);
    });
    candidate.inventory = take_inventory(candidate.staging, candidate.terms);
  }
  choose_policy(candidate);
  if (candidate.policy.asks_for("signature") || copies)
    candidate.keys = load_keys(candidate.terms, candidate.staging, outside);
  if (!candidate.terms.same_as.empty())
    candidate.voted = read_voted(candidate.terms, candidate.staging, work / "voted", outside);
  const std::string name = artifacts.empty() ? "" : artifacts.front().base_name();
  candidate.version = version_of(candidate, name);
  candidate.tag.name = candidate.terms.tag;
  if (has_source() && candidate.policy.asks_for("git")) {
    candidate.tag =
        find_tag(candidate.terms, candidate.staging.call, candidate.version, name, work, outside);
  }
  for (const Artifact& artifact : artifacts) {
    candidate.packages.push_back(read_artifact(artifact, candidate, copies, work, outside));
  }
  return candidate;
}

Candidate read_checkout(const fs::path& dir, Terms terms, const Outside& outside) {
  if (!fs::is_directory(dir))
    throw UserError({.place = {.file = dir},
                     .cause = "--checkout needs a folder",
                     .hint = "name the top of a source tree"});
  Candidate candidate{.kind = Candidate::Kind::checkout,
                      .terms = std::move(terms),
                      .staging = {.folder = dir, .origin = dir}};
  const ci::Snapshot snapshot = ci::take_snapshot(fs::canonical(dir), {});
  const std::string prefix = snapshot.source.prefix.empty() ? "" : snapshot.source.prefix + "/";
  const PathSet excluded(candidate.terms.release.exclude);
  Attributes attributes;
  Strings paths;
  for (const auto& entry : snapshot.files) {
    if (entry.first.starts_with(prefix)) paths.push_back(entry.first.substr(prefix.size()));
  }
  attributes.add("", try_read_file(dir / ".gitattributes").value_or(""));
  const auto left_out = std::erase_if(paths, [&](const auto& path) {
    return excluded.covers(path) || attributes.of(path, false).is_ignored;
  });
  if (left_out > 0)
    candidate.notes.push_back(count_of(left_out, "file") +
                              " that a release leaves out were passed over");
  add_tree(candidate, dir, paths, outside);
  return candidate;
}

Candidate read_tag(Terms terms, const fs::path& dir, const fs::path& work, const Outside& outside) {
  Candidate candidate{.kind = Candidate::Kind::tag, .terms = std::move(terms)};
  candidate.tag = find_tag(candidate.terms, std::nullopt, {}, "", work, outside);
  if (!candidate.tag.tree)
    throw WorkError({.cause = candidate.tag.absence,
                     .hint = "name the repository with --repo, and fetch the tag into it"});
  const TagTree& tree = *candidate.tag.tree;
  candidate.staging.origin = tree.repository;
  if (!candidate.terms.vote_mail.empty())
    candidate.staging.call = read_vote_call(read_text_source(candidate.terms.vote_mail));
  if (candidate.terms.trusts_project_file) {
    trust_project_file(candidate, [&](const std::string& path) {
      return tree.files.contains(path) ? std::optional(tree.blob(path)) : std::nullopt;
    });
  }
  candidate.version = version_in(tree.tag, candidate.terms.release.tag);
  if (matrix::PolicyChoice& choice = candidate.terms.release.policy; choice.name.empty()) {
    // Nobody has asked for signed artifacts.
    for (const char* id : {"artifacts", "signature", "checksum", "archive"})
      choice.checks.emplace(id, matrix::Demand::optional);
  }
  candidate.terms.release.policy.checks.emplace("git", matrix::Demand::optional);
  export_tag(tree, PathSet(candidate.terms.release.exclude), dir, outside);
  add_tree(candidate, dir, paths_below(dir), outside);
  return candidate;
}

}  // namespace assay::release
