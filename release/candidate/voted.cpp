// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/voted.h"

#include <algorithm>

#include "release/candidate/package.h"
#include "support/encoding.h"
#include "support/hasher.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

/// A digest belongs to the package that is named on its line, or on one of the few above.
void add_names(std::string_view text, Voted& voted) {
  static const Regex separators(R"([\s"',:*()=]+)");
  std::string name;
  int distance = 0;
  for (const auto line : split_lines(text)) {
    const std::string words = separators.replace(std::string(line), " ");
    if (++distance > 4) name.clear();
    for (const auto word : split(words, ' ')) {
      if (!package_suffix(word).empty()) std::tie(name, distance) = std::pair(word, 0);
    }
    for (const auto word : split(words, ' ')) {
      if (const auto found = voted.names.find(to_lower(word)); found != voted.names.end())
        found->second = std::exchange(name, {});
    }
  }
}

/// One spelling for each folder or file of this machine.
std::string resolved(const std::string& place) {
  std::error_code error;
  const fs::path path = fs::canonical(place, error);
  return error ? place : path.string();
}

bool overlap(const Staging& voted, const Staging& published) {
  if (resolved(voted.origin) == resolved(published.origin)) return true;
  if (voted.is_whole) return is_within(resolved(published.folder), resolved(voted.folder));
  return published.is_whole && resolved(voted.folder) == resolved(published.folder);
}

bool is_sidecar_of(const Staging& published, const std::string& source) {
  return std::ranges::any_of(published.files, [&](const StagedFile& file) {
    return sidecar_name(file.name) && resolved(file.path) == resolved(source);
  });
}

[[noreturn]] void refuse_the_published() {
  throw UserError({.cause = "--same-as leads to the published files themselves",
                   .hint = "name the candidate that was voted on, or the vote mail"});
}

}  // namespace

Voted read_voted(const Terms& terms, const Staging& published, const fs::path& work,
                 const Outside& outside) {
  const std::string& source = terms.same_as;
  Voted voted{.origin = without_credentials(source)};
  if (is_text_source(source)) {
    if (is_sidecar_of(published, source)) refuse_the_published();
    const std::string bytes = read_text_source(source);
    const VoteCall call = read_vote_call(bytes);
    for (const auto& digest : call.digests) voted.names[digest];
    add_names(call.mail ? call.mail->body : decode_text(bytes), voted);
    if (!voted.names.empty()) return voted;
  }
  const Staging staging = gather(source, work, outside);
  if (overlap(staging, published)) refuse_the_published();
  for (const Artifact& artifact : take_inventory(staging, {}).artifacts) {
    throw_if_stopped(outside.http.stop);
    voted.names[hex_digest(Hash::sha512, FileReader(artifact.file.path).as_read())] =
        artifact.file.name;
  }
  return voted;
}

}  // namespace assay::release
