// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/inventory.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/archive.h"
#include "support/regex.h"

namespace assay::release {
namespace {

std::string folder_of(const std::string& name) {
  return name.substr(0, name.rfind('/') + 1);
}

/// A jar of sources is a convenience, like any jar.
bool may_be_source(const Artifact& artifact) {
  const auto format = format_by_name(artifact.file.name);
  return format && (format != ArchiveFormat::zip || to_lower(artifact.file.name).ends_with(".zip"));
}

/// Marks the source archives by the first rule that picks any.
void mark_sources(std::vector<Artifact>& artifacts, const Terms& terms) {
  static const Regex source(R"((?i)[-_.](src|sources?)([-_.]|$))");
  static const Regex binary(
      R"((?i)[-_.](bin|binary|binaries|(many)?linux\d*|darwin|macosx?|osx|win(dows|32|64)|x86|x64|amd64|arm64|aarch64|docs?|javadoc|site)([-_.]|$))");
  const auto& form = terms.release.archive;
  const std::vector<std::function<bool(const std::string&)>> rules = {
      [&](const std::string& name) {
        return std::ranges::any_of(terms.sources,
                                   [&](const auto& glob) { return glob_match(glob, name); });
      },
      [&](const std::string& name) {
        return source.found_in(stem_of(name)) || (form && fits(name, *form));
      },
      [](const std::string& name) { return !binary.found_in(stem_of(name)); }};
  for (const auto& rule : rules) {
    bool picked = false;
    for (auto& artifact : artifacts) {
      artifact.is_source = may_be_source(artifact) && rule(artifact.base_name());
      picked = picked || artifact.is_source;
    }
    if (picked) return;
    if (!terms.sources.empty())
      throw UserError(
          {.cause = "--source " + join(terms.sources, " ") + ": no archive has such a name",
           .hint = "give a pattern for the archive's name, such as '*-src.tar.gz'"});
  }
}

/// `foo.sha512` may have been meant for `foo.tar.gz`.
Artifact* owner_of(const Sidecar& sidecar, std::map<std::string, Artifact>& artifacts) {
  const std::string& subject = sidecar.meaning.subject;
  if (const auto exact = artifacts.find(subject); exact != artifacts.end()) return &exact->second;
  Artifact* owner = nullptr;
  for (auto& [name, artifact] : artifacts) {
    if (folder_of(name) + std::string(stem_of(name)) != subject) continue;
    if (owner) return nullptr;
    owner = &artifact;
  }
  return owner;
}

}  // namespace

std::optional<SidecarName> sidecar_name(const std::string& name) {
  using Role = SidecarName::Role;
  static const Regex list(R"((?i)(^|/)(sha-?(256|512)sums?|([^/]*[-_.])?checksums?)(\.txt)?\z)");
  static const Regex beside(
      R"((?is)\A(.*[^/])\.(asc|sig|mds|md5|sha[-_]?(?:1|256|512)?)(?:sum)?(?:\.txt)?\z)");
  if (list.found_in(name)) return SidecarName{};
  const auto match = beside.first(name);
  if (!match) return std::nullopt;
  SidecarName meaning{.subject = std::string((*match)[1]), .suffix = "." + to_lower((*match)[2])};
  std::erase_if(meaning.suffix, [](char c) { return c == '-' || c == '_'; });
  if (contains(Strings{".asc", ".sig"}, meaning.suffix)) meaning.role = Role::signature;
  if (contains(Strings{".md5", ".sha1", ".sha"}, meaning.suffix)) meaning.role = Role::old_checksum;
  return meaning;
}

Inventory take_inventory(const Staging& staging, const Terms& terms) {
  Inventory inventory;
  std::vector<Sidecar> sidecars;
  std::set<std::string> vouched_for;
  for (const auto& file : staging.files) {
    if (const auto meaning = sidecar_name(file.name)) {
      sidecars.push_back({file, *meaning});
      vouched_for.insert(meaning->subject);
    }
  }
  std::map<std::string, Artifact> artifacts;
  for (const auto& file : staging.files) {
    if (sidecar_name(file.name)) continue;
    const bool is_hidden = file.name.starts_with('.') || contains(file.name, "/.");
    if (!is_hidden && (!staging.is_whole || vouched_for.contains(file.name) ||
                       !package_suffix(file.name).empty())) {
      artifacts[file.name] = {.file = file};
    } else {
      inventory.others.push_back(file.name);
    }
  }
  for (const auto& sidecar : sidecars) {
    if (sidecar.meaning.subject.empty()) {
      for (auto& [name, artifact] : artifacts) {
        if (name.starts_with(folder_of(sidecar.file.name))) artifact.sidecars.push_back(sidecar);
      }
    } else if (Artifact* owner = owner_of(sidecar, artifacts)) {
      owner->sidecars.push_back(sidecar);
    } else if (!sidecar_name(sidecar.meaning.subject)) {  // Maven also sums up its signatures.
      inventory.orphans.push_back(sidecar);
    }
  }
  for (auto& entry : artifacts) inventory.artifacts.push_back(std::move(entry.second));
  mark_sources(inventory.artifacts, terms);
  std::ranges::sort(inventory.artifacts, {}, [](const Artifact& artifact) {
    return std::pair(!artifact.is_source, std::string_view(artifact.file.name));
  });
  return inventory;
}

}  // namespace assay::release
