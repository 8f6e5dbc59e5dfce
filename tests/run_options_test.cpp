// SPDX-License-Identifier: Apache-2.0
#include <set>

#include "tests/sandbox.h"

namespace assay::test {
namespace {

class RunOptions : public Sandbox {
 protected:
  /// Commits a project with the tests `good`, `bad`, and `third`, which passes at its third try.
  void commit_project(const std::string& settings = "") const {
    write_script("t/good", "true");
    write_script("t/bad", "false");
    write_script("t/third",
                 R"sh(echo "$1" >> "$OUTSIDE/tries"; test "$(wc -l < "$OUTSIDE/tries")" -ge 3)sh");
    project(empty_build() + R"(suites:
  all:
    kind: command
    each: t/*
    run: ${{ test.path }} ${{ test.seed }}
    )" + settings +
            "\n");
    commit();
  }

  void expect_in_every_report(const std::string& words) const {
    for (const char* file : {"summary.txt", "report.json", "junit.xml", "vote.txt"}) {
      EXPECT_THAT(unwrapped(report(file)), HasSubstr(words)) << file;
    }
  }
};

TEST_F(RunOptions, APassOnARetryWithTheSameSeedIsFlakyNeverPassed) {
  commit_project("retries: 1");
  const Answer run = ask({"run", "--retries", "5"});

  EXPECT_THAT(run.outcomes(),
              ElementsAre(Pair("bad", "failed"), Pair("good", "passed"), Pair("third", "flaky")));
  EXPECT_EQ(run.result("bad")["attempts"].size(), 6U);
  EXPECT_EQ(run.result("good")["attempts"].size(), 1U);
  EXPECT_EQ(shell("uniq -c ../tries"),
            "3 " + run.failure("third")["seeds"]["test"].get<std::string>());

  shell("rm ../tries");
  EXPECT_EQ(ask({"run"}).result("third")["outcome"], "failed");
}

TEST_F(RunOptions, AFlakyTestIsListedInEveryReportAndFailsOnlyAStrictRun) {
  commit_project("retries: 2");
  shell("rm t/bad");
  commit();

  const Answer run = ask({"run"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.text("/vote/suggested"), "+1");
  expect_in_every_report("flaky");
  shell("rm ../tries");
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).status, 1);

  shell("rm ../tries");
  EXPECT_EQ(ask({"run", "--strict"}).text("/vote/suggested"), "-1");
  EXPECT_THAT(report("junit.xml"), HasSubstr("<failure"));
}

TEST_F(RunOptions, ATestThatPassesAloneIsFlakyWhereRetriesAreAllowed) {
  project("suites: {zoo: {kind: gtest, run: '${{ env.ZOO }} --gtest_filter=Order.*-*.Crashes*'}}");
  const Answer run = ask({"run", "--retries", "1"});

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.result("Order.NeedsItClean")["outcome"], "flaky");
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(RunOptions, AQuarantinedTestStillRunsAndIsListedButDoesNotFailTheRun) {
  commit_project(
      "quarantine: [{test: bad, reason: known leak, until: 2999-01-01}, {test: th*, reason: slow "
      "start}]");
  const Answer run = ask({"run", "--strict", "--fail-fast"});

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.text("/counts/failed"), "2");
  EXPECT_EQ(run.text("/counts/passed"), "1");
  expect_in_every_report("known leak (until 2999-01-01)");
  EXPECT_THAT(report("junit.xml"), Not(HasSubstr("<failure")));
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).status, 1);
  EXPECT_EQ(ask({"run", "--test", "bad"}).text("/verdict"), "incomplete");
}

TEST_F(RunOptions, AQuarantineEndsAfterItsLastDay) {
  commit_project("quarantine: {test: '*', reason: known, until: 2020-01-01}");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.text("/warnings"), HasSubstr("ended on 2020-01-01"));
}

TEST_F(RunOptions, FailFastStopsAtTheFirstFailureAndSaysWhatDidNotRun) {
  commit_project();
  const Answer run = ask({"run", "--fail-fast", "-j", "1"});

  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.outcomes(), ElementsAre(Pair("bad", "failed"), Pair("good", "not_run"),
                                          Pair("third", "not_run")));
  EXPECT_EQ(run.result("good")["reason"], "--fail-fast stopped the run");
}

TEST_F(RunOptions, FailedRunsWhatFailedWhereItFailedUntilNothingDoes) {
  write_script("t/x", "test $1 != 1");
  write_script("t/y", "test $1 != 2");
  project(
      "matrix: {n: [1, 2, 3]}\nsuites: {all: {kind: command, each: t/*, run: '${{ test.path }} ${{ "
      "matrix.n }}'}}");
  const Answer first = ask({"run"});
  write_script("t/x", "true");

  const Answer second = ask({"run", "--failed"});
  EXPECT_THAT(second.outcomes(), ElementsAre(Pair("x", "passed"), Pair("y", "failed")));
  EXPECT_EQ(second.text("/seed"), first.text("/seed"));
  write_script("t/y", "true");
  const Answer third = ask({"run", "--failed"});
  EXPECT_THAT(third.outcomes(), ElementsAre(Pair("y", "passed")));
  EXPECT_THAT(third.text("/vote/reason"), HasSubstr("filtered"));
  EXPECT_EQ(ask({"run", "--failed"}).status, 2);
}

TEST_F(RunOptions, FailedDoesNotPassATestThatIsGone) {
  commit_project();
  ASSERT_EQ(ask({"run"}).status, 1);
  shell("rm t/bad; cp t/good t/third");
  EXPECT_EQ(ask({"run", "--failed"}).text("/reason"), "no test matches 'bad'");
}

TEST_F(RunOptions, ShardsPartitionTheTestsByNameAndSuggestNoVote) {
  shell("mkdir t; cd t; touch $(seq 20)");
  project(empty_build() +
          "matrix: {n: [1, 2]}\nsuites: {all: {kind: command, each: t/*, run: 'true'}}");
  commit();
  const auto tests_of = [&](const std::string& shard) {
    const Answer run = ask({"run", "--shard", shard});
    EXPECT_EQ(run.text("/vote/suggested"), "none");
    std::multiset<std::string> tests;
    for (const auto& result : run.json["results"])
      tests.insert(result["cell"].dump() + result["test"].dump());
    return tests;
  };
  const auto first = tests_of("1/3");
  auto all = first;
  all.merge(tests_of("2/3"));
  all.merge(tests_of("3/3"));
  EXPECT_EQ(all.size(), 40U);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), 40U);

  write("t/0", "");
  EXPECT_THAT(tests_of("1/3"), testing::IsSupersetOf(first));
}

TEST_F(RunOptions, ListRunsNoTestAndIsNotTheLastRun) {
  commit_project();
  const Captured list = assay({"run", "--list", "--test", "*d"});

  EXPECT_EQ(list.status, 0);
  EXPECT_EQ(list.out, "default\tall\tbad\ndefault\tall\tgood\ndefault\tall\tthird\n");
  EXPECT_FALSE(fs::exists(outside() / "tries"));
  EXPECT_EQ(assay({"show"}).status, 2);
  EXPECT_EQ(assay({"run", "--list", "--test", "typo"}).status, 2);
  write("CMakeLists.txt", "nonsense(");
  const Answer broken = ask({"run", "--list"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.text("/not_listed/0"), HasSubstr("the build failed"));
}

TEST_F(RunOptions, DryRunShowsTheWorkAndWritesNothing) {
  project(R"(matrix: {a: [1, 2], b: [x, y]}
build: {system: cmake, define: {A: "${{ matrix.a }}", MY_TOKEN: hush-hush}}
suites: {all: {kind: command, run: 'true', when: {b: x}}})");
  const Answer plan = ask({"run", "--dry-run"});

  EXPECT_EQ(plan.text("/builds/1/cells"), R"(["a=2,b=x","a=2,b=y"])");
  EXPECT_EQ(plan.text("/builds/1/settings"), R"(["A=2","MY_TOKEN=***"])");
  EXPECT_THAT(assay({"run", "--dry-run"}).out,
              HasSubstr("Cell a=2,b=x: all\nCell a=2,b=y: no suite\n4 cells and 2 builds"));
  EXPECT_FALSE(fs::exists(root() / ".assay"));
}

TEST_F(RunOptions, CleanRemovesBuildTreesAndOnlyWhenAskedTheRuns) {
  commit_project();
  EXPECT_EQ(ask({"clean"}).text("/freed_bytes"), "0");
  ASSERT_EQ(ask({"run"}).status, 1);

  EXPECT_GT(ask({"clean"}).json["freed_bytes"], 0);
  EXPECT_EQ(ask({"show"}).text("/verdict"), "failed");
  EXPECT_EQ(ask({"run"}).text("/cells/0/builds/0/status"), "built");
  EXPECT_EQ(ask({"clean", "--all"}).status, 0);
  EXPECT_EQ(assay({"show"}).status, 2);
  EXPECT_EQ(shell("git status --porcelain"), "");
}

}  // namespace
}  // namespace assay::test
