// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class Catch2Suite : public Sandbox {
 protected:
  void SetUp() override {
    env["ZOO"] = program_dir() / "subjects/catch2_zoo";
    if (!fs::exists(env["ZOO"])) GTEST_SKIP() << "needs Catch2";
  }

  bool is_v2() const { return contains(shell(R"("$ZOO" --libidentify)"), " 2."); }

  Answer run_zoo(const std::string& arguments, const std::string& settings = "") {
    project("suites:\n  zoo:\n    kind: catch2\n    run: ${{ env.ZOO }} " + arguments + "\n    " +
            settings + "\n");
    return ask({"run", "--seed", "5"});
  }
};

/// The same outcomes are due in a batch and with a process for each test.
class Catch2Isolation : public Catch2Suite, public testing::WithParamInterface<std::string> {
 protected:
  Answer run_isolated(const std::string& arguments, const std::string& settings = "") {
    return run_zoo(arguments, "isolation: " + GetParam() + "\n    " + settings);
  }
};

INSTANTIATE_TEST_SUITE_P(Isolation, Catch2Isolation, testing::Values("batch", "process"),
                         [](const auto& info) { return info.param; });

TEST_P(Catch2Isolation, GivesEachOrdinaryTestItsOutcome) {
  const Answer run = run_isolated("[plain],[tagged] -r junit --out=report.xml --abort");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"passes", "passed"},
                                      {"fails", "failed"},
                                      {"throws", "failed"},
                                      {"fails in one round", "failed"},
                                      {"may fail", "passed"},
                                      {"should fail", "passed"},
                                      {"should fail, but passes", "failed"}}));
  EXPECT_EQ(run.json["failures"].size(), 4U);
  const Json failure = run.failure("fails");
  EXPECT_EQ(failure["message"],
            "CHECK( count < 2 )\nwith expansion: 3 < 2\nwith message: of widgets");
  EXPECT_THAT(failure["frames"][0]["file"].dump(), HasSubstr("catch2_zoo.cpp"));
  EXPECT_EQ(failure["frames"][0]["line"].dump(),
            shell("grep -n 'count < 2' " + shell_quote(source_root().native()) +
                  "/tests/subjects/catch2_zoo.cpp | cut -d: -f1"));
  EXPECT_THAT(failure["output"].dump(), HasSubstr("seed <4>"));
  EXPECT_THAT(run.failure("throws")["message"].dump(), HasSubstr("out of widgets"));
  EXPECT_THAT(run.failure("fails in one round")["message"].dump(), HasSubstr("in section: odd"));
  EXPECT_EQ(run.result("should fail")["expected_failure"], true);
  EXPECT_FALSE(fs::exists(root() / "report.xml"));
}

TEST_P(Catch2Isolation, TakesAnyName) {
  const Answer run = run_isolated("[names]");

  EXPECT_EQ(run.outcomes(), (Outcomes{{R"(a, b [c] "d" \ <e> & f\)", "passed"},
                                      {"#hash", "passed"},
                                      {"~tilde", "passed"},
                                      {"-dash", "passed"},
                                      {"exclude:me", "passed"},
                                      {"star*", "passed"},
                                      {"starling", "failed"}}));
  EXPECT_EQ(run.json["failures"].size(), 1U);
}

TEST_P(Catch2Isolation, PinsACrashAnExitAndAHangOnTheRightTestsAndGoesOn) {
  const Answer run = run_isolated("[rough]", "timeout: 1500ms");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"first", "passed"},
                                      {"crashes", "crashed"},
                                      {"exits", "failed"},
                                      {"hangs", "timed_out"},
                                      {"loses a child", "passed"}}));
  EXPECT_EQ(run.json["failures"].size(), 3U);
  const Json crash = run.failure("crashes");
  EXPECT_EQ(crash["signal"], "SIGSEGV");
  EXPECT_THAT(crash["frames"].dump(), HasSubstr("wreck"));
  EXPECT_THAT(crash["output"].dump(), HasSubstr("last words"));
  EXPECT_THAT(run.failure("exits")["message"].dump(), HasSubstr("in the middle of the test"));
  EXPECT_THAT(run.failure("hangs")["frames"].dump(), HasSubstr("catch2_zoo"));
}

TEST_P(Catch2Isolation, JudgesOutputWithoutBelievingIt) {
  const Answer run = run_isolated("[loud]", "fail_on: DEPRECATED");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"is quiet", "passed"},
                                      {"forges", "failed"},
                                      {"overflows", "failed"},
                                      {"warns", "failed"}}));
  EXPECT_EQ(run.json["failures"].size(), 3U);
  EXPECT_THAT(run.failure("overflows")["message"].dump(), HasSubstr("signed integer overflow"));
}

TEST_P(Catch2Isolation, ReportsALoneSkippedTestAsSkipped) {
  if (is_v2()) GTEST_SKIP() << "needs Catch2 v3";
  const Answer run = run_isolated("[skip]");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"skips", "skipped"}}));
  EXPECT_EQ(run.result("skips")["reason"], "no widget here");
  EXPECT_THAT(run.json["failures"], IsEmpty());
}

TEST_P(Catch2Isolation, TellsTestsOfOneNameApartByTheirPlace) {
  if (is_v2()) GTEST_SKIP() << "needs Catch2 v3";
  const Answer run = run_isolated("[twins]");

  EXPECT_THAT(run.outcomes(), ElementsAre(Pair(StartsWith("twin @catch2_zoo.cpp:"), "passed"),
                                          Pair(StartsWith("twin @catch2_zoo.cpp:"), "failed")));
}

TEST_F(Catch2Suite, RunsHiddenTestsOnlyWhenAskedTo) {
  const Outcomes all = run_zoo("").outcomes();
  EXPECT_TRUE(all.contains("passes"));
  EXPECT_FALSE(all.contains("is hidden"));
  EXPECT_EQ(run_zoo("[secret]").outcomes(), (Outcomes{{"is hidden", "passed"}}));
}

TEST_F(Catch2Suite, TimesEachTestOfABatchByItself) {
  EXPECT_EQ(run_zoo("[slow]", "timeout: 1800ms").status, 0);
}

TEST_F(Catch2Suite, FailsAStatusThatNoTestExplains) {
  const Answer run = run_zoo("pollutes,passes", "env: {ZOO_OBJECTS: yes}");

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.outcomes(), (Outcomes{{"pollutes", "passed"}, {"passes", "passed"}}));
  EXPECT_THAT(run.text("/failures/0/message"), HasSubstr("status 99 though no test explains"));
}

TEST_F(Catch2Suite, FailsAProgramThatCannotListItsTests) {
  const Answer dead = run_zoo("", "env: {ZOO_DIES_AT_START: yes}");
  EXPECT_EQ(dead.text("/failures/0/outcome"), "crashed");
  EXPECT_THAT(dead.text("/failures/0/frames"), HasSubstr("wreck"));
  EXPECT_THAT(run_zoo("--no-such-option").text("/failures/0/message"), HasSubstr("cannot list"));
  EXPECT_EQ(run_zoo("[no-such-tag]").status, 3);
  env["ZOO"] = "/bin/true";
  EXPECT_THAT(run_zoo("").text("/failures/0/message"), HasSubstr("is it a Catch2 program?"));
}

TEST_F(Catch2Suite, DerivesAndRecordsItsSeedUnlessTheSuiteGivesOne) {
  const Answer run = run_zoo("[seed]");
  EXPECT_EQ(run.text("/failures/0/seeds/rng-seed"), run.text("/failures/0/message"));
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/failures/0/message"),
            run.text("/failures/0/message"));
  EXPECT_NE(ask({"run", "--seed", "6"}).text("/failures/0/message"),
            run.text("/failures/0/message"));
  EXPECT_EQ(run_zoo("[seed] --rng-seed 12").text("/failures/0/seeds/rng-seed"), "12");
}

TEST_F(Catch2Suite, ReproducesAFailureThatNeedsItsBatch) {
  const Answer run = run_zoo("[order] --order decl");

  EXPECT_EQ(run.text("/failures/0/passes_alone"), "true");
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).status, 1);
}

}  // namespace
}  // namespace assay::test
