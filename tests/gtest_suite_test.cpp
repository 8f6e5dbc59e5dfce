// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class GtestSuite : public Sandbox {
 protected:
  Answer run_zoo(const std::string& filter, const std::string& settings = "") {
    project("suites:\n  zoo:\n    kind: gtest\n    run: ${{ env.ZOO }} --gtest_filter=" + filter +
            "\n" + "    " + settings + "\n");
    return ask({"run"});
  }
};

/// The same outcomes are due in a batch and with a process for each test.
class EitherIsolation : public GtestSuite, public testing::WithParamInterface<std::string> {
 protected:
  Answer run_isolated(const std::string& filter, const std::string& settings = "") {
    return run_zoo(filter, "isolation: " + GetParam() + "\n    " + settings);
  }
};

INSTANTIATE_TEST_SUITE_P(Isolation, EitherIsolation, testing::Values("batch", "process"),
                         [](const auto& info) { return info.param; });

TEST_P(EitherIsolation, GivesEachOrdinaryTestItsOutcome) {
  const Answer run = run_isolated("Plain.*:Some/*");

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.outcomes(), (Outcomes{{"Plain.Passes", "passed"},
                                      {"Plain.Fails", "failed"},
                                      {"Plain.Skips", "skipped"},
                                      {"Plain.DISABLED_IsDisabled", "skipped"},
                                      {"Plain.Throws", "failed"},
                                      {"Plain.PassesLast", "passed"},
                                      {"Some/Numbered.IsEven/0", "passed"},
                                      {"Some/Numbered.IsEven/1", "failed"}}));
  EXPECT_EQ(run.json["failures"].size(), 3U);
  EXPECT_EQ(run.result("Plain.Skips")["reason"], "no widget here");
  EXPECT_THAT(run.failure("Plain.Fails")["message"].dump(),
              AllOf(StartsWith("\"Expected equality"), HasSubstr("100% & more")));
  EXPECT_THAT(run.failure("Plain.Fails")["frames"][0]["file"].dump(), HasSubstr("gtest_zoo.cpp"));
  EXPECT_THAT(run.failure("Plain.Throws")["message"].dump(), HasSubstr("out of widgets"));
}

TEST_P(EitherIsolation, NamesTypedAndParameterisedTestsWithoutTheirValues) {
  EXPECT_EQ(run_isolated("Typed*:Pointer/*").outcomes(),
            (Outcomes{{"Typed/0.IsNarrow", "passed"},
                      {"Typed/1.IsNarrow", "failed"},
                      {"Pointer/Addressed.IsSet/0", "passed"}}));
}

TEST_F(GtestSuite, ABatchMayHaveMoreNamesThanFitInOneArgument) {
  env["FILLERS"] = "1000";
  env["FILLER_SUFFIX"] = std::string(600, 'x');
  const Answer run = run_zoo("Filler.*");

  EXPECT_EQ(run.text("/counts/passed"), "1000");
  EXPECT_NE(run.text("/results/0/attempts/0/batch"), "0");
}

TEST_F(GtestSuite, AShuffledBatchIsReplayedAsItRanWithTheRecordedSeed) {
  project(R"(suites:
  zoo: {kind: gtest, run: "${{ env.ZOO }} --gtest_shuffle --gtest_filter=Order.*-*Crashes*"}
)");
  int failures = 0;
  for (int seed = 100'000; seed < 100'006; ++seed) {
    const Answer run = ask({"run", "--seed", std::to_string(seed)});
    if (run.status == 0) continue;
    ++failures;
    EXPECT_EQ(run.text("/failures/0/seeds/gtest_random_seed"), std::to_string(seed - 99'999));
    EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
  }
  EXPECT_THAT(failures, AllOf(testing::Gt(0), testing::Lt(6)));
}

TEST_P(EitherIsolation, PinsACrashAnExitAndAHangOnTheRightTestsAndGoesOn) {
  const Answer run = run_isolated("Rough.*", "timeout: 2s");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"Rough.First", "passed"},
                                      {"Rough.Crashes", "crashed"},
                                      {"Rough.Second", "passed"},
                                      {"Rough.Exits", "failed"},
                                      {"Rough.Third", "passed"},
                                      {"Rough.Hangs", "timed_out"},
                                      {"Rough.Last", "passed"}}));
  EXPECT_EQ(run.json["failures"].size(), 3U);
  const Json crash = run.failure("Rough.Crashes");
  EXPECT_EQ(crash["signal"], "SIGSEGV");
  EXPECT_THAT(crash["frames"][0]["function"].dump(), HasSubstr("write_to_null"));
  EXPECT_GT(crash["frames"][0]["line"], 0);
  EXPECT_THAT(run.failure("Rough.Exits")["message"].dump(), HasSubstr("status 0 in the middle"));
  const Json threads = run.failure("Rough.Hangs")["threads"];
  ASSERT_EQ(threads.size(), 2U);
  EXPECT_THAT(threads[0].dump(), HasSubstr("Rough_Hangs_Test"));
  EXPECT_THAT(threads[1].dump(), HasSubstr("wait_for_ever"));
}

TEST_P(EitherIsolation, NoTestChangesAnothersResultByWhatItPrints) {
  const Answer run = run_isolated("Liar.*", "fail_on: [FORBIDDEN]");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"Liar.ForgesPassesAndExits", "failed"},
                                      {"Liar.ForgesOthersResults", "failed"},
                                      {"Liar.Fails", "failed"},
                                      {"Liar.Skips", "skipped"},
                                      {"Liar.Passes", "passed"}}));
  EXPECT_THAT(run.failure("Liar.ForgesOthersResults")["message"].dump(), HasSubstr("FORBIDDEN"));
}

TEST_P(EitherIsolation, DeathTestsKeepTheirOutcomes) {
  const Answer run = run_isolated("ZooDeathTest.*");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"ZooDeathTest.Dies", "passed"},
                                      {"ZooDeathTest.DiesInANewProcess", "passed"},
                                      {"ZooDeathTest.Survives", "failed"}}));
  EXPECT_EQ(run.text("/failures/0/signal"), "null");
}

TEST_P(EitherIsolation, AProgramWithoutTheUsualPrinterIsReadCorrectly) {
  env["GLOBAL"] = "quiet";
  EXPECT_EQ(
      run_isolated("Plain.Passes:Plain.Fails:Plain.Skips").outcomes(),
      (Outcomes{
          {"Plain.Passes", "passed"}, {"Plain.Fails", "failed"}, {"Plain.Skips", "skipped"}}));
}

TEST_P(EitherIsolation, TestsThatAGlobalSetUpSkippedHaveNotPassed) {
  env["GLOBAL"] = "skip";
  const Answer run = run_isolated("Plain.Passes*");

  EXPECT_EQ(run.outcomes(),
            (Outcomes{{"Plain.Passes", "skipped"}, {"Plain.PassesLast", "skipped"}}));
  EXPECT_EQ(run.status, 3);
}

TEST_P(EitherIsolation, AFailedTearDownFailsTheRunEvenBesideAnExpectedFailure) {
  env["GLOBAL"] = "tear_down";
  const Answer run = run_isolated("Plain.Passes:Plain.Fails", "expect_fail: [Plain.Fails]");

  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.text("/failures"), HasSubstr("left a mess"));
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_P(EitherIsolation, ExpectFailAcceptsAFailureButNoCrashExitTimeOutOrPass) {
  const Answer run = run_isolated("Plain.Fails:Rough.*-Rough.Second:Rough.Third:Rough.Last",
                                  "timeout: 1s\n    expect_fail: ['*']");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"Plain.Fails", "passed"},
                                      {"Rough.First", "failed"},
                                      {"Rough.Crashes", "crashed"},
                                      {"Rough.Exits", "failed"},
                                      {"Rough.Hangs", "timed_out"}}));
  EXPECT_EQ(run.result("Plain.Fails")["expected_failure"], true);
  EXPECT_THAT(report("vote.txt"),
              HasSubstr("Expected failures, counted as passed:\n  * zoo/Plain.Fails\n"));
}

TEST_P(EitherIsolation, AFailedTearDownFailsTheRunEvenIfMainReturnsZero) {
  env.insert({{"GLOBAL", "tear_down"}, {"STATUS", "0"}});
  EXPECT_THAT(run_isolated("Plain.Passes*").text("/failures/0/message"), HasSubstr("left a mess"));
}

TEST_P(EitherIsolation, AnExpectedFailureExplainsNoExitStatusButOne) {
  const auto status = [&] {
    return run_isolated("Plain.Passes:Plain.Fails", "expect_fail: [Plain.Fails]").status;
  };
  EXPECT_EQ(status(), 0);
  env["STATUS"] = "99";
  EXPECT_EQ(status(), 1);
}

TEST_P(EitherIsolation, APatternIsFoundInTheMiddleOfLongOutput) {
  EXPECT_EQ(run_isolated("Plain.Passes:Loud.*", "fail_on: [FORBIDDEN]").outcomes(),
            (Outcomes{{"Plain.Passes", "passed"}, {"Loud.ComplainsInTheMiddle", "failed"}}));
}

TEST_F(GtestSuite, ForgedMarkersDoNotSwapWhatATestDidInItsBatchForWhatItDoesAlone) {
  EXPECT_EQ(run_zoo("Accomplice.*", "fail_on: [FORBIDDEN]").outcomes(),
            (Outcomes{{"Accomplice.Vouches", "passed"},
                      {"Accomplice.Fails", "failed"},
                      {"Accomplice.Complains", "failed"},
                      {"Accomplice.Passes", "passed"}}));
  env["GLOBAL"] = "quiet";
  EXPECT_EQ(run_zoo("Accomplice.*").outcomes().at("Accomplice.Fails"), "failed");
}

TEST_F(GtestSuite, ATestThatClosesTheEventSocketStillPasses) {
  EXPECT_EQ(run_zoo("Tidy.*").text("/counts/passed"), "2");
}

TEST_F(GtestSuite, ReproReplaysTheBatchOfATestThatFailsDifferentlyAlone) {
  const Answer run = run_zoo("Order.Pollutes:Order.Crashes*");

  EXPECT_EQ(run.text("/failures/0/outcome"), "crashed");
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(GtestSuite, AnExpectationThatMatchesNoTestIsReported) {
  EXPECT_EQ(
      run_zoo("Plain.Passes:Plain.Fails", "expect_fail: [Plain.Fails, Typo]").text("/warnings"),
      R"(["expect_fail 'Typo' matches no test of suite zoo"])");
}

TEST_F(GtestSuite, ASuiteWhoseSetUpFailsOrCrashesIsNotRunAndTheRestGoOn) {
  const Answer run = run_zoo("*SetUp.*");

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.outcomes(), (Outcomes{{"FailingSetUp.One", "not_run"},
                                      {"CrashingSetUp.One", "not_run"},
                                      {"AfterSetUp.Passes", "passed"}}));
  EXPECT_EQ(run.text("/failures/0/stage"), "program");
  EXPECT_EQ(run.text("/failures/0/signal"), "SIGSEGV");
}

TEST_F(GtestSuite, ATestThatPassesAloneStaysFailedAndReproReplaysItsBatch) {
  const Answer run = run_zoo("Order.*-*.Crashes*");

  const Json failure = run.failure("Order.NeedsItClean");
  EXPECT_EQ(failure["passes_alone"], true);
  EXPECT_EQ(failure["replays"], Json({"Order.Pollutes", "Order.NeedsItClean"}));
  EXPECT_EQ(run.result("Order.NeedsItClean")["attempts"][1]["outcome"], "passed");
  EXPECT_THAT(run.log, HasSubstr("passes alone"));
  EXPECT_THAT(report("vote.txt"), HasSubstr("passes alone"));
  EXPECT_EQ(ask({"repro", failure["id"]}).text("/repro/finding"), "same_failure");
  EXPECT_EQ(shell(failure["command"].get<std::string>() + " >/dev/null 2>&1 || echo $?"), "1");
}

TEST_F(GtestSuite, TheAttemptAloneAndReproGetTheFailingTestsOwnSeed) {
  const Answer run = run_zoo("Seeded.*", "seeds: {test: ZOO_SEED}");

  const Json failure = run.failure("Seeded.FailsWithADrawnSeed");
  const Json attempts = run.result("Seeded.FailsWithADrawnSeed")["attempts"];
  ASSERT_EQ(attempts.size(), 2U);
  EXPECT_EQ(failure["message"], "drew " + failure["seeds"]["ZOO_SEED"].get<std::string>());
  EXPECT_EQ(attempts[1]["seeds"], failure["seeds"]);
  EXPECT_EQ(ask({"repro", failure["id"]}).json["failures"][0]["message"], failure["message"]);
}

TEST_F(GtestSuite, InheritedVariablesChooseNeitherTestsNorSeeds) {
  env.insert({{"GTEST_TOTAL_SHARDS", "9"},
              {"GTEST_SHARD_INDEX", "8"},
              {"ZOO_SEED", "5"},
              {"TESTBRIDGE_TEST_RUNNER_FAIL_FAST", "1"}});
  const Answer run = run_zoo("Plain.Fails:Seeded.*", "seeds: {test: ZOO_SEED}");

  EXPECT_EQ(run.outcomes(), (Outcomes{{"Plain.Fails", "failed"},
                                      {"Seeded.PassesWithItsOwnSeed", "passed"},
                                      {"Seeded.FailsWithADrawnSeed", "failed"}}));
  EXPECT_NE(run.failure("Seeded.FailsWithADrawnSeed")["seeds"]["ZOO_SEED"], "5");
}

TEST_F(GtestSuite, AProgramThatCrashesWhileListingFailsWithItsFrames) {
  env["GLOBAL"] = "crash";
  const Answer run = run_zoo("Plain.*");

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.text("/failures/0/stage"), "listing");
  EXPECT_THAT(run.text("/failures/0/frames/0/function"), HasSubstr("write_to_null"));
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).status, 1);
}

TEST_F(GtestSuite, AProgramThatIsMissingOrIsNoGoogleTestFails) {
  project(
      "suites:\n  other: {kind: gtest, run: 'true'}\n  missing: {kind: gtest, run: ./nothing}\n");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.text("/failures/0/message"), HasSubstr("No such file"));
  EXPECT_THAT(run.text("/failures/1/message"), HasSubstr("is it a GoogleTest program?"));
}

TEST_F(GtestSuite, AProgramWithNoTestsLeavesTheRunIncompleteBesideOnesThatPass) {
  const Answer run = run_zoo("Nothing.*", "\n  other: {kind: command, run: 'true'}");

  EXPECT_EQ(run.status, 3);
  EXPECT_THAT(run.text("/reason"), HasSubstr("has no tests"));
}

TEST_F(GtestSuite, ATestThatWasListedButNeverStartedHasNotPassed) {
  write_script("stale", R"sh(case "$1" in
  --gtest_list_tests) exec "$ZOO" "$@" --gtest_filter='Order.*-*.Crashes*';;
  *) exec "$ZOO" "$@" --gtest_filter=Order.ComesAfter;;
esac)sh");
  project("suites: {zoo: {kind: gtest, run: ./stale}}");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.outcomes(), (Outcomes{{"Order.Pollutes", "not_run"},
                                      {"Order.NeedsItClean", "not_run"},
                                      {"Order.ComesAfter", "passed"}}));
  EXPECT_EQ(run.status, 3);
}

}  // namespace
}  // namespace assay::test
