// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/keys.h"

#include "support/encoding.h"
#include "support/hasher.h"
#include "support/input.h"
#include "support/openpgp.h"
#include "support/stoppable.h"

namespace assay::release {
namespace {

constexpr std::uint64_t largest_keys = std::uint64_t{32} << 20U;
constexpr std::size_t most_blocks = 5000;

struct Lead {
  std::string place;
  std::string through;
};

std::vector<Lead> leads_of(const Staging& staging) {
  std::vector<Lead> leads;
  if (staging.call) {
    for (const auto& link : staging.call->keys) leads.push_back({link, "the vote mail"});
  }
  const auto add = [&](const std::string& place) {
    leads.push_back({place, "the staging folder"});
  };
  if (is_url(staging.folder)) {
    // The ASF keeps the KEYS that counts in the release tree.
    for (const auto& folder :
         {replace_all(staging.folder, "/dist/dev/", "/dist/release/"), staging.folder}) {
      for (const char* path : {"../KEYS", "../../KEYS", "KEYS"}) add(resolve_url(folder, path));
      if (folder == staging.folder) break;
    }
  } else {
    add(fs::path(staging.folder) / "KEYS");
    add(fs::path(staging.folder).parent_path() / "KEYS");
  }
  return leads;
}

bool lies_in(const std::string& place, const std::string& folder) {
  if (is_url(place) || is_url(folder)) return place.starts_with(folder);
  return is_within(fs::weakly_canonical(place), fs::weakly_canonical(folder));
}

/// False if it has neither an armoured block nor a binary key.
bool import_all(const std::string& place, const std::string& bytes, Keys& keys,
                const Outside& outside) {
  auto blocks = armoured_blocks(decode_text(bytes));
  std::erase_if(blocks, [](const auto& block) { return block.kind != "PUBLIC KEY BLOCK"; });
  if (blocks.size() > most_blocks) {
    throw UserError({.place = {.file = place},
                     .cause = "it has more than " + count_of(most_blocks, "block"),
                     .hint = "give --keys a file with only the signers' keys"});
  }
  auto ring = std::make_unique<Keyring>();
  int taken = blocks.empty() ? ring->import(bytes) : 0;  // As `gpg --export` writes them.
  std::vector<int> bad_blocks;
  for (const auto& block : blocks) {
    throw_if_stopped(outside.http.stop);
    const int count = ring->import(block.text);
    if (count == 0) bad_blocks.push_back(block.line);
    taken += count;
  }
  if (taken == 0 && blocks.empty()) return false;
  keys = {
      .record = {.origin = without_credentials(place), .sha256 = hex_digest(Hash::sha256, bytes)},
      .ring = std::move(ring),
      .bad_blocks = bad_blocks};
  return true;
}

}  // namespace

Keys load_keys(const Terms& terms, const Staging& staging, const Outside& outside) {
  Keys keys{.absence = "no KEYS file was given or found; pass --keys"};
  if (const std::string& named = terms.release.keys; !named.empty()) {
    if (!import_all(named, read_source(named, {}, outside.http, largest_keys), keys, outside)) {
      throw UserError({.place = {.file = without_credentials(named)},
                       .cause = "it holds no OpenPGP public key",
                       .hint = "give the project's KEYS file, or what 'gpg --export' writes"});
    }
    keys.record.unconfirmed = staging.is_whole && lies_in(named, staging.folder);
    return keys;
  }
  for (const Lead& lead : leads_of(staging)) {
    if (!is_url(lead.place) && !fs::is_regular_file(lead.place)) continue;
    try {
      if (!import_all(lead.place, read_source(lead.place, {}, outside.http, largest_keys), keys,
                      outside))
        continue;
      keys.record.unconfirmed = true;
      keys.found_through = lead.through;
      break;
    } catch (const HttpError& error) {
      throw_if_stopped(outside.http.stop);
      if (error.status() != 404) keys.absence = error.problem().cause + "; pass --keys";
    }
  }
  return keys;
}

}  // namespace assay::release
