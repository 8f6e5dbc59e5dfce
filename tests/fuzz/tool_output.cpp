// SPDX-License-Identifier: Apache-2.0
// Readers of what builds and test programs write. The first byte of an input chooses one.
#include <array>

#include "ci/runner/packs/elf_paths.h"
#include "ci/runner/packs/manifest.h"
#include "ci/runner/suites/benchmark/measurements.h"
#include "ci/runner/suites/catch2/report.h"
#include "ci/runner/suites/gtest_output.h"
#include "ci/runner/suites/meson/tap.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

void read_tap(std::string_view input) {
  ci::TapReader reader;
  for (const auto line : split_lines(input)) reader.read(line);
  reader.finish();
}

void read_benchmarks(std::string_view input) {
  for (const auto& measurement : ci::read_measurements(input, "out", false))
    require(measurement.nanoseconds >= 0, "a time is a number, and not negative");
}

void read_catch2(std::string_view input) {
  ci::Catch2Report report(nullptr);
  report.feed(input.substr(0, input.size() / 2));
  report.feed(input.substr(input.size() / 2));
  report.explains(1);
}

void read_gtest(std::string_view input) {
  const Strings tests = {"A.b", "A.c"};
  ci::GtestOutput output(tests, nullptr);
  output.feed(input);
  output.finish();
  output.take(1).text.text();
}

void read_manifest(std::string_view input) {
  ci::parse_manifest(input);
}

void relocate(std::string_view input) {
  const ci::Relocation::Move move{.from = "/old/tree", .to = R"(/new/a "b")"};
  const ci::Relocation relocation(std::vector{move});
  relocation.apply(input);
  relocation.apply_to_cmake(input);
  std::vector<char> file(input.begin(), input.end());
  ci::needed_libraries(file);
  ci::relocate_elf(file, "/new/bin", relocation);
}

constexpr std::array readers = {read_tap,   read_benchmarks, read_catch2,
                                read_gtest, read_manifest,   relocate};

Strings seeds() {
  return numbered(
      {"TAP version 13\n1..2\nok 1 # SKIP why\n  ---\n  a: b\n  ...\nnot ok 2\nBail out!\n",
       R"(x {"benchmarks": [{"name": "a", "real_time": 2.5, "time_unit": "us", "run_type": "iteration"},
{"name": "a_median", "run_type": "aggregate", "aggregate_name": "median", "real_time": 1, "time_unit": "s", "c": NaN}]})",
       R"(<Catch2TestRun rng-seed="1"><TestCase name="a &amp; b" filename="a.cpp" line="1"><Section name="s">
<Expression success="false" type="CHECK" line="2"><Original>a</Original><Expanded>1</Expanded></Expression></Section>
<OverallResult success="false"><StdOut>&#x41;</StdOut></OverallResult></TestCase><OverallResults failures="1"/></Catch2TestRun>)",
       "[ RUN      ] A.b\n[       OK ] A.b (0 ms)\n[ RUN      ] A.c\nx[  FAILED  ] A.c (1 ms)\n",
       ci::to_text({.build = "a", .toolchain = {{"cc", "12"}}, .left_out = {"b"}}),
       R"(add_test(a "/old/tree/a" [=[/old/tree]=] -I/old/tree))"});
}

void check(std::string_view input) {
  by_first_byte(readers, input);
}

}  // namespace

Target tool_output() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
