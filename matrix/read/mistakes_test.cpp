// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>

#include "matrix/testing.h"

namespace assay::matrix {
namespace {

constexpr const char* unsupported = "is not supported by this version of assay";

/// Each refusal's text goes on after `start`.
void expect_all_refused(const std::string& start, const std::vector<Refusal>& refusals) {
  for (Refusal refusal : refusals) {
    refusal.text.insert(0, start);
    expect_refused(refusal);
  }
}

TEST(Mistakes, AtTheTop) {
  const std::vector<Refusal> refusals = {
      {"«hello»", "must be a map", "version: 1"},
      {"«name»: a", "no 'version'"},
      {"version: «2»\nnew_key: a", unsupported},
      {"version: «1.2.0»", "must be 1", "format"},
      {"«version»: 1", "nothing to build or test"},
      {"version: 1\n«suits»: {}", "unknown key 'suits'", "'suites'"},
      {"version: 1\nname: «[»a]", "must be text, but is a list"},
  };
  expect_all_refused("", refusals);
}

TEST(Mistakes, InTheMatrix) {
  const std::vector<Refusal> refusals = {
      {"«a b»: [x]", "not a valid axis name"},
      {"«a.b»: [x]", "not a valid axis name", "dot"},
      {"«-a»: [x]", "not a valid axis name"},
      {"a: «x»", "must be a list of values"},
      {"a: «[»]", "an empty list"},
      {"a: [x, «x»]", "repeated value"},
      {"a: [«x=1»]", "cannot be an axis value", "field"},
      {"a: [«'x,y'»]", "cannot be an axis value"},
      {"a: [«''»]", "cannot be an axis value"},
      {R"(a: [«"x\ey"»])", "cannot be an axis value"},
      {R"(a: [«"x\u00A0y"»])", "cannot be an axis value"},
      {"a: {«x y»: {}}", "cannot be an axis value"},
      {"a: {x: «y»}", "a map of fields"},
      {"a: {x: {f: '«${{» source.dir }}'}}", "takes no references"},
      {"«exlude»: [{cc: gcc}]", "neither an axis nor a key", "'exclude'"},
      {"exclude: {«cx»: gcc}", "unknown axis 'cx'", "'cc'"},
      {"exclude: {cc: [gcc, «clan»]}", "no value 'clan'", "'clang'"},
      {"exclude: [«{»}]", "an empty map"},
      {"«exclude»: {cc: [gcc, clang]}", "removes every cell"},
      {"include: {cc: «[»gcc]}", "must be one value"},
      {"include: {cc: «icc»}", "no value 'icc'"},
      {"cover: «pair»", "unknown value", "'pairs'"},
  };
  expect_all_refused("version: 1\nmatrix:\n  cc: [gcc, clang]\n  ", refusals);
}

TEST(Mistakes, InBuilds) {
  const std::vector<Refusal> refusals = {
      {"«build»: {source: a}", "no 'system'"},
      {"«build»: {system: script}", "nothing to run", "'shell'"},
      {"build: {system: make, «run»: a}", "only for 'system: script'"},
      {"build: {system: script, run: a, «define»: {A: b}}", "takes no 'define'", "'env'"},
      {"build: {system: script, run: a, «targets»: b}", "takes no 'targets'"},
      {"build: {system: make, define: {«A:BOOL»: b}}", "not a variable's name", "'args'"},
      {"build: {system: meson, define: {«-Da»: b}}", "not a variable's name", "SUBPROJECT"},
      {"build: {system: «cmak»}", "unknown value", "'cmake'"},
      {"build: {system: cmake, in_source: «maybe»}", "unknown value"},
      {"build: {system: cmake, outputs: [bin, «/usr/lib»]}", "inside the build tree"},
      {"build: {system: cmake, outputs: «../lib»}", "inside the build tree"},
      {"build: {system: cmake, outputs: «[»]}", "an empty list"},
      {"build: {system: cmake, image: «--privileged»}", "not an image's name"},
      {"build: {system: cmake, image: «[»a]}", "a name or a map"},
      {"build: {system: cmake, «image»: {context: a}}", "no 'dockerfile'"},
      {"build: {system: cmake, image: {«dockerfil»: a}}", "unknown key", "'dockerfile'"},
      {"build: {system: cmake, jobs: «0»}", "a whole number"},
      {"build: {system: cmake, define: {«-DA»: b}}", "not a variable's name", "without -D"},
      {"build: {system: cmake, define: {«A»: }}", "is empty", "\"\""},
      {"build: {system: cmake, source: '${{ «build.dir» }}'}", "not available in 'source'"},
      {"build: {system: cmake, args: '${{ «test.tmp» }}'}", "not available in 'args'"},
      {"build: {system: cmake, needs: {label: «[»a]}}", "must be text"},
      {"build: {system: cmake, needs: {memory: «much»}}", "a size", "20GiB"},
      {"build: {system: cmake, when: «[»]}", "matches no cell"},
      {"build: {system: cmake}\n«builds»: {}", "both given"},
      {"builds: {«none»: {system: cmake}}", "cannot be named"},
      {"builds: {a: {system: cmake}, b: {system: cmake}}\nsuites: {«s»: {kind: gtest, run: r}}",
       "which build", "a, b, none"},
  };
  expect_all_refused("version: 1\n", refusals);
}

TEST(Mistakes, InSuites) {
  const std::vector<Refusal> refusals = {
      {"«a/b»: {kind: gtest, run: r}", "not a valid suite name"},
      {"«s»: {run: r}", "no 'kind'"},
      {"«s»: {kind: gtest}", "nothing to run"},
      {"s: {kind: «bench»}", "unknown value"},
      {"s: {kind: gtest, run: r, «threshold»: 5%}", "only for 'kind: benchmark'"},
      {"s: {kind: benchmark, run: r, threshold: «0.05»}", "a percentage", "10%"},
      {"s: {kind: benchmark, run: r, threshold: «0%»}", "a percentage"},
      {"s: {kind: benchmark, run: r, threshold: «nan%»}", "a percentage"},
      {"s: {kind: benchmark, run: r, rounds: «4»}", "whole number"},
      {"s: {kind: benchmark, run: r, rounds: «15»}", "must be even"},
      {"s: {kind: benchmark, run: r, clock: «wall»}", "unknown value"},
      {"s: {kind: benchmark, run: r, results: {«junit»: j}}", "unknown key"},
      {"s: {kind: benchmark, run: r, «isolation»: batch}", "takes no 'isolation'"},
      {"s: {kind: ctest, «each»: a}", "takes no 'each'"},
      {"s: {kind: ctest, run: «ctest --preset ci»}", "test preset"},
      {"s: {kind: gtest, run: r, «list»: l}", "only for 'kind: command'"},
      {"s: {kind: command, run: r, «list»: l}", "which of the listed tests"},
      {"s: {kind: command, run: r, results: «r.xml»}", "a map", "junit: PATH"},
      {"s: {kind: command, run: r, results: {«tap»: t}}", "unknown key"},
      {"s: {kind: command, run: r, list: l, select: «--one»}", "does not name the test"},
      {"s: {kind: command, run: r, «select»: '${{ test.name }}'}", "needs 'list' or 'results'"},
      {"s: {kind: gtest, run: r, image: «a b»}", "not an image's name"},
      {"s: {kind: gtest, run: r, retries: «-1»}", "whole number"},
      {"s: {kind: gtest, run: r, quarantine: [«A.B»]}", "map"},
      {"s: {kind: gtest, run: r, quarantine: {test: A.B, reason: r, until: «2026-02-30»}}",
       "a date"},
      {"s: {kind: gtest, run: r, quarantine: {test: A.B, reason: r, until: «01/02/2026»}}",
       "a date"},
      {"s: {kind: gtest, run: r, «timout»: 1}", "unknown key 'timout' in suite 's'", "'timeout'"},
      {"s: {kind: gtest, run: r, timeout: «0s»}", "above zero"},
      {"s: {kind: gtest, run: r, trace: «maybe»}", "unknown value", "on, off"},
      {"s: {kind: gtest, run: r, build: «main»}", "unknown build", "none"},
      {"s: {kind: gtest, run: r, fail_on: «(»}", "bad regular expression"},
      {"s: {kind: gtest, run: r, artifacts: «a/../../b»}", "inside the test's own folder"},
      {"s: {kind: gtest, run: r, env: {«A=1»}}", "not a variable's name"},
      {"s: {kind: gtest, run: r, setup: [«[»a, b]]}", "must be a command"},
      {"s: {kind: gtest, run: r, «shell»: s}", "both given"},
      {"s: {kind: gtest, run: «''»}", "names no program"},
      {"s: {kind: gtest, run: a «&&» b}", "shell syntax", "'shell:'"},
      {"s: {kind: gtest, run: «A=»1 b}", "shell syntax", "'env'"},
      {"s: {kind: gtest, run: a «$HOME»}", "shell syntax", "${{ env.HOME }}"},
      {"s: {kind: gtest, run: it«'»s}", "never closed"},
      {"s: {kind: gtest, shell: «a $@»}", "lacks \"$@\"", "choose the tests"},
      {"s: {kind: command, shell: «a», seeds: {test: {arg: '${{ seed }}'}}}", "lacks", "seed"},
  };
  expect_all_refused("version: 1\nsuites:\n  ", refusals);
}

TEST(Mistakes, InReferences) {
  const std::vector<Refusal> refusals = {
      {"run: «${{ source.dir }»", "never closed"},
      {"run: ${{ «sorce.dir» }}", "unknown reference", "'source.dir'"},
      {"run: ${{ «cc» }}", "unknown reference", "'matrix.cc'"},
      {"run: ${{ «env.A-B» }}", "unknown reference"},
      {"run: ${{ «matrix.cx» }}", "unknown axis", "'cc'"},
      {"run: ${{ «matrix.cc.cxx» }}", "value 'clang' of axis 'cc' has no field 'cxx'"},
      {"run: ${{ «build.dir» }}", "not available", "a suite that has a build"},
      {"run: ${{ «test.path» }}", "not available", "'each'"},
      {"run: ${{ «test.name» }}", "not available", "kind command"},
      {"run: r --seed ${{ «seed» }}", "not available", "arg"},
      {"each: ${{ «test.tmp» }}", "not available in 'each'"},
      {"setup: a ${{ «test.tmp» }}", "not available in 'setup'"},
      {"needs: {files: '${{ «test.tmp» }}'}", "not available in 'files'"},
      {"shell: |\n      a\n      b ${{ «tmp» }}", "unknown reference"},
      {"run: r\nenv:\n  A: ${{ «build.dir» }}", "not available in 'A' of suite 's'"},
  };
  expect_all_refused(
      "version: 1\nmatrix: {cc: {gcc: {cxx: g++}, clang: }}\nsuites:\n  s:\n    kind: gtest\n    ",
      refusals);
}

TEST(Mistakes, InTheOtherSections) {
  const std::vector<Refusal> refusals = {
      {"env: {A: '${{ «nothing» }}'}", "unknown reference"},
      {"seeds: {«tests»: A}", "unknown key", "'test'"},
      {"seeds: {module: «42»}", "a variable's name"},
      {"seeds: {module: A, test: «A»}", "both named"},
      {"seeds: {«test»: {match: (a)}}", "neither 'env' nor 'arg'"},
      {"seeds: {test: {env: A, match: «a»}}", "exactly one group"},
      {"seeds: {test: {arg: «--seed»}}", "does not pass the seed"},
      {"plans: {p: {suites: [«unit»]}}", "unknown suite"},
      {"plans: {p: {suites: «[»]}}", "an empty list"},
      {"plans: {p: {first: «a»}}", "unknown suite"},
      {"release: {plan: «full»}", "unknown plan", "no plans"},
      {"release: {policy: «apache»}", "unknown value", "asf"},
      {"release: {tag: 'v${{ «verison» }}'}", "unknown reference", "'version'"},
      {"release: {waive: [{check: «licence», reason: x}]}", "unknown value", "license"},
      {"release: {policy: {checks: {«header»: off}}}", "unknown key", "headers"},
      {"release: {version: {file: a, match: «abc»}}", "no group", "parentheses"},
      {"release: {vote_period: «72»}", "duration", "72h"},
      {"secrets: [«A=b»]", "a variable's name"},
  };
  expect_all_refused("version: 1\nbuild: {system: cmake}\n", refusals);
}

}  // namespace
}  // namespace assay::matrix
