// SPDX-License-Identifier: Apache-2.0
#include "tests/investigate/planted.h"

namespace assay::test {
namespace {

class Flaky : public Planted {
 protected:
  Flaky() { project("seeds: {module: SEED}\nsuites: {all: {kind: command, run: ./check}}"); }

  /// "1 always_fails", say.
  std::string study(const std::string& test, const std::string& trials = "5") const {
    const Answer answer = ask({"flaky", test, "-n", trials, "--seed", "1"});
    return std::to_string(answer.status) + " " + answer.text("/tests/0/finding");
  }

  Strings changed() const {
    const Answer answer = ask({"flaky", "--changed", "main", "-n", "1", "--alone"});
    Strings tests;
    for (const auto& test : answer.json["tests"]) tests.push_back(test["test"]);
    return tests;
  }
};

TEST_F(Flaky, GivesTheRateItsIntervalAndSeedsThatReproduce) {
  write_script("check", "[ $(( SEED % 10 )) != 0 ]");
  change();

  const Answer answer = ask({"flaky", "all", "--seed", "1"});

  const Json test = answer.json["tests"][0];
  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(answer.text("/tests/0/finding") + " " + answer.text("/tests/0/trials"),
            "depends_on_seed 100");
  EXPECT_LT(test["interval"][0].get<double>(), 0.1);
  EXPECT_GT(test["interval"][1].get<double>(), 0.1);
  ASSERT_EQ(test["failures"].size(), test["failed"].get<std::size_t>());
  for (const auto& failure : test["failures"])
    EXPECT_THAT(failure["seeds"]["SEED"].get<std::string>(), testing::EndsWith("0"));
  EXPECT_EQ(ask({"repro", answer.text("/tests/0/failures/1/id")}).text("/repro/finding"),
            "same_failure");
  EXPECT_EQ(ask({"show"}).status, 2);
}

TEST_F(Flaky, TellsChanceAndSteadyOutcomesFromTheSeed) {
  write_script("check", dice() + "[ $roll -gt 2 ]");
  EXPECT_EQ(study("all", "30"), "1 random");
  write_script("check", "false");
  EXPECT_EQ(study("all"), "1 always_fails");
  write_script("check", "true");
  EXPECT_EQ(study("all"), "0 passes");
}

TEST_F(Flaky, ReplaysASeedThatTheTestDrewItself) {
  project("seeds: {test: DRAWN}\nsuites: {all: {kind: command, run: ./check}}");
  write_script("check", dice() + ": ${DRAWN:=$roll}; echo DRAWN=$DRAWN; [ $DRAWN -gt 2 ]");
  EXPECT_EQ(study("all", "30"), "1 depends_on_seed");
}

TEST_F(Flaky, VariesATestSeedThatNothingElseWould) {
  project("seeds: {test: GIVEN}\nsuites: {all: {kind: command, run: ./check}}");
  write_script("check", "[ $((${GIVEN:-1} % 2)) != 0 ]");
  EXPECT_EQ(study("all", "30"), "1 depends_on_seed");
}

TEST_F(Flaky, FindsThatATestFailsOnlyAfterOthersAndNeverCallsASkipAPass) {
  zoo("Order.Pollutes:Order.NeedsItClean:Plain.Skips");
  EXPECT_EQ(study("NeedsItClean"), "1 depends_on_order");
  EXPECT_EQ(study("unit/Plain.Skips"), "3 not_run");
  EXPECT_EQ(ask({"flaky", "Order.Polutes"}).text("/error/hint"), "did you mean 'Order.Pollutes'?");
}

TEST_F(Flaky, StudiesAFailureInTheCellWhereItFailed) {
  project(
      "matrix: {fast: [off, on]}\nsuites: {all: {kind: command, run: 'test ${{ matrix.fast }} = "
      "off'}}");
  const std::string id = fail();
  EXPECT_EQ(study(id), "1 always_fails");
  EXPECT_EQ(ask({"flaky", "all", "-n", "2", "--cell", "fast=off"}).status, 0);
}

TEST_F(Flaky, PicksTheTestsThatABranchTouched) {
  project(
      "suites:\n  unit: {kind: gtest, run: '${{ env.ZOO }}'}\n  scripts: {kind: command, each: "
      "'scripts/*'}");
  write("zoo.cpp",
        "int helper = 1;\n\nTEST(Plain, Passes) {\n  one();\n}\n\nTEST(Plain, PassesLast) {\n  "
        "two();\n}\n");
  write_script("scripts/a", "true");
  write_script("scripts/b", "true");
  change();
  shell("git checkout -qb work");
  EXPECT_THAT(changed(), IsEmpty());
  change("sed -i s/two/three/ zoo.cpp");
  shell("git checkout -q main");
  change("echo true >> scripts/a");
  shell("git checkout -q work; echo true >> scripts/b");
  EXPECT_THAT(changed(), ElementsAre("b", "Plain.PassesLast"));
  shell("git checkout -q scripts; sed -i s/1/2/ zoo.cpp");
  EXPECT_THAT(changed(), ElementsAre("Plain.Passes", "Plain.PassesLast"));
}

using Isolate = Planted;

TEST_F(Isolate, FindsTwoValuesAmongHundredsOfCellsAndBuildsOnlyAFew) {
  project(
      R"(matrix: {a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1], e: [0, 1], f: [0, 1], g: [0, 1], cc: [gcc, clang, icc]}
build:
  system: script
  shell: echo ${{ matrix.a }} ${{ matrix.b }} ${{ matrix.c }} ${{ matrix.d }} ${{ matrix.e }} ${{ matrix.f }} ${{ matrix.g }} ${{ matrix.cc }} > ${{ build.dir }}/options
suites: {all: {kind: command, run: [./check, "${{ build.dir }}/options"]}})");
  write_script("check", R"(read -r a b c d e f g cc < "$1"; [ "$c $cc" != "1 clang" ])");
  change();
  const std::string id = fail({"--cell", "a=1,b=0,c=1,d=1,e=0,f=1,g=1,cc=clang"});

  const Answer answer = ask({"isolate", id});

  EXPECT_EQ(answer.status, 0) << answer.log;
  EXPECT_EQ(answer.text("/only_with") + answer.text("/confirmed"), R"({"c":"1","cc":"clang"}true)");
  EXPECT_LE(std::stoi(shell("ls -d .assay/builds/*/ | wc -l")), 12);
  EXPECT_EQ(ask({"show"}).text("/failures/0/id"), id);
}

TEST_F(Isolate, SaysWhichValuesItCouldNotTry) {
  project(R"(matrix: {gpu: [off, on], debug: [off, on]}
suites: {all: {kind: command, run: 'test x${{ matrix.debug }} = y', needs: [{when: {gpu: on}, programs: [no-such-nvcc]}]}})");

  const Answer answer = ask({"isolate", fail({"--cell", "gpu=off,debug=off"})});

  EXPECT_EQ(answer.text("/only_with") + answer.text("/not_checked"), R"({}["gpu=on"])");
}

TEST_F(Isolate, ClaimsNoOtherCellForASuiteThatRunsOnce) {
  project("matrix: {debug: [off, on]}\nsuites: {all: {kind: command, run: 'false', build: none}}");

  EXPECT_THAT(ask({"isolate", fail()}).log, HasSubstr("in a suite that runs once for all cells"));
}

TEST_F(Isolate, FindsTheEarlierTestThatAFailureNeeds) {
  zoo("Plain.Passes*:Rough.First:Rough.Second:Liar.Passes:Order.Pollutes:Order.NeedsItClean");
  change();

  const Answer answer = ask({"isolate", fail()});

  EXPECT_EQ(answer.text("/after"), R"(["Order.Pollutes"])");
  EXPECT_THAT(answer.log, HasSubstr("fails only after Order.Pollutes"));
}

TEST_F(Isolate, BlamesNothingForAFailureThatDoesNotComeBack) {
  write_script("check", R"(test -e "$OUTSIDE/cured")");
  const std::string id = fail();
  write("../cured", "");

  const Answer answer = ask({"isolate", id, "--trials", "3"});

  EXPECT_EQ(std::to_string(answer.status) + answer.text("/finding"), "3not_reproduced");
}

}  // namespace
}  // namespace assay::test
