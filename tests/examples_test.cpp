// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Examples = Sandbox;

Json group_of(const Answer& run, const Json& failure) {
  for (const auto& group : run.json["groups"]) {
    if (group["id"] == failure["group"]) return group;
  }
  return {};
}

void expect_seeded_failure(const Answer& run) {
  const Json failure = run.failure("Midpoint.LiesBetweenRandomNumbers");
  EXPECT_EQ(failure["outcome"], "failed");
  EXPECT_EQ(failure["seeds"]["FAULTS_MODULE_SEED"], "1");
  EXPECT_THAT(failure["output"].dump(),
              HasSubstr("=" + failure["seeds"]["FAULTS_TEST_SEED"].get<std::string>()));
  EXPECT_EQ(group_of(run, failure)["failures"].size(), 4U);
  EXPECT_THAT(group_of(run, failure)["only_with"], IsEmpty());
}

void expect_crash(const Answer& run) {
  const Json failure = run.failure("Records.AreSummed");
  EXPECT_EQ(failure["signal"], "SIGSEGV");
  EXPECT_THAT(failure["frames"][0]["function"].dump(), HasSubstr("prefetch_next"));
  EXPECT_EQ(failure["frames"][0]["file"], "faults.cpp");
  EXPECT_EQ(group_of(run, failure)["blame"],
            "only with prefetch=on: 2 of 2 such cells, 0 of 2 others");
}

void expect_hang(const Answer& run) {
  const Json failure = run.failure("Transfer.ToTheSameAccountChangesNothing");
  EXPECT_EQ(failure["outcome"], "timed_out");
  EXPECT_EQ(group_of(run, failure)["title"], "hang in faults::transfer");
}

TEST_F(Examples, EachPlantedFaultIsReportedAndFailsTheSameWayTwentyTimes) {
  copy_example("faults");
  commit();
  const Answer run = ask({"run", "--seed", "1"});

  EXPECT_EQ(
      run.text("/counts"),
      R"({"crashed":2,"failed":4,"flaky":0,"not_run":0,"passed":10,"skipped":0,"timed_out":4})");
  ASSERT_EQ(run.json["groups"].size(), 3U) << run.log;
  expect_seeded_failure(run);
  expect_crash(run);
  expect_hang(run);
  EXPECT_EQ(ask({"run", "--seed", "2", "--test", "Midpoint.*"}).status, 0);

  for (const auto& group : run.json["groups"]) {
    const Json failure = ask({"show", group["id"]}).json["failures"][0];
    for (int i = 0; i < 20; ++i) {
      const Answer again = ask({"repro", failure["id"]});
      ASSERT_EQ(again.status, 1) << again.log;
      ASSERT_EQ(again.text("/repro/finding"), "same_failure");
      ASSERT_EQ(again.json["failures"][0]["message"], failure["message"]);
    }
    // The line in the log is enough for a reader who has only the source.
    const std::string line = failure["command"];
    EXPECT_THAT(run.log, HasSubstr(line));
    EXPECT_THAT(shell("test -d ../clone || git clone -q . ../clone; cd ../clone; " + line +
                      " --json || true"),
                HasSubstr(group["id"].get<std::string>()));
  }
}

}  // namespace
}  // namespace assay::test
