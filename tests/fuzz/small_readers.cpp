// SPDX-License-Identifier: Apache-2.0
// The first byte of an input chooses the reader.
#include <sys/mman.h>

#include <array>

#include "ci/runner/suites/ctest/cmake_regex.h"
#include "matrix/draft/cmake_script.h"
#include "release/backports/left_out.h"
#include "release/candidate/attributes.h"
#include "release/candidate/listing.h"
#include "release/licenses/excludes.h"
#include "release/licenses/spdx.h"
#include "reports/pipeline/jenkinsfile.h"
#include "support/archive.h"
#include "support/openpgp.h"
#include "support/zip_index.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

void read_kept_lists(std::string_view input) {
  reports::choices_in(input);
  accepts([&] { release::backports::parse_left_out(input, "list"); });
}

void read_cmake(std::string_view input) {
  matrix::draft::cmake_calls(input);
  if (const auto regex = ci::cmake_regex(input)) regex->found_in(ci::bytes_as_characters(input));
}

void read_attributes(std::string_view input) {
  release::Attributes attributes;
  attributes.add("", input);
  attributes.of("docs/a.txt", false);
}

void read_listing(std::string_view input) {
  for (const auto& entry : release::read_listing(input, "http://example.org/dist/"))
    require(!contains(entry.name, "/") && entry.name != "..", "a listed name is one name");
}

void read_licensing(std::string_view input) {
  namespace licenses = release::licenses;
  licenses::choose_licenses(input, [](std::string_view id) { return static_cast<int>(id.size()); });
  for (const char* file : {"rat-excludes", "pom.xml", ".licenserc.yaml", "build.gradle"}) {
    licenses::Exclusions exclusions;
    exclusions.add(file, "", licenses::exclude_patterns(file, input));
    exclusions.find("docs/a.txt");
  }
}

void read_openpgp(std::string_view input) {
  armoured_blocks(input);
  for (const auto& signature : read_signature_file(input).signatures) {
    signs_text(signature);
    issuer_of(signature);
  }
}

void read_zip_index(std::string_view input) {
  const Fd file(memfd_create("zip", MFD_CLOEXEC));
  require(write_all(file.get(), input), "the input can be written");
  check_zip_index(file);
}

std::string small_zip() {
  std::string bytes;
  ArchiveWriter writer(ArchiveFormat::zip, [&](std::string_view piece) { bytes += piece; });
  std::string_view content = "text";
  writer.add({.path = "a/b", .size = content.size()}, [&] { return std::exchange(content, {}); });
  writer.finish();
  return bytes;
}

constexpr std::array readers = {read_kept_lists, read_cmake,   read_attributes, read_listing,
                                read_licensing,  read_openpgp, read_zip_index};

Strings seeds() {
  const std::string signature =
      "-----BEGIN PGP SIGNATURE-----\n\nwhQEAAEIAAAACgkQAQIDBAUGBwgAAA==\n"
      "-----END PGP SIGNATURE-----\n";
  return numbered(
      {"4be07d1c2 changes it\n#12 why\n// BEGIN own steps\nx\n// END own steps\n",
       "option(A \"b\\\"\" [=[c]=] (d)) #[[ e ]]\n^[a-z]+(x|y)*$",
       "[attr]doc text eol=crlf\n\"docs/**\" export-ignore doc\n*.[ch] -text ident\n",
       R"(<a href="a%20b.tar.gz">a</a><a href='sub/'>s</a><file name="c" href="c&amp;d"/>)",
       "(MIT OR GPL-2.0+ WITH Classpath-exception-2.0) AND Apache-2.0\n<exclude>**/*.txt</exclude>",
       signature, small_zip()});
}

void check(std::string_view input) {
  by_first_byte(readers, input);
}

}  // namespace

Target small_readers() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
