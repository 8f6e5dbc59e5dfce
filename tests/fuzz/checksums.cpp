// SPDX-License-Identifier: Apache-2.0
#include "release/candidate/checksum_file.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  const std::string digest(release::sha512_digits, 'a');
  std::string groups = "a.tar.gz:";
  for (int i = 0; i < 16; ++i) groups += i % 4 == 3 ? "\n   0123ABCD" : " 0123ABCD";
  return {digest, digest + "  dist/a.tar.gz\n" + digest.substr(64) + " *b.zip\r\n",
          "SHA512 (a.tar.gz) = " + digest, "SHA2-512(a.tar.gz)= " + digest, groups};
}

void require_digest(const std::string& digest) {
  require(digest.size() == release::sha256_digits || digest.size() == release::sha512_digits,
          "a digest is whole");
  require(digest.find_first_not_of("0123456789abcdef") == std::string::npos, "it is hexadecimal");
}

void check(std::string_view input) {
  for (const auto& claim : release::read_checksum_file(input)) {
    require_digest(claim.digest);
    require(!contains(claim.name, "/"), "a name has no folder");
  }
  for (const auto& digest : release::digests_in(input)) require_digest(digest);
}

}  // namespace

Target checksums() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
