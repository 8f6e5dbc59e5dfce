// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/gtest_batch.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace assay::ci {
namespace {

using namespace std::chrono_literals;

/// Plays GoogleTest's side of a batch of the tests S.0, S.1 and S.2.
class Player {
 public:
  explicit Player(Duration timeout = 1h)
      : batch_(tests_, timeout, nullptr,
               [this](const Observation& test) { seen.push_back(test); }) {
    event("TestProgramStart");
    event("TestCaseStart&name=S");
  }

  void event(const std::string& text) { batch_.on_events(0, "event=" + text + "\n"); }

  void start(std::size_t test) {
    batch_.on_output("[ RUN      ] " + tests_[test] + "\n");
    event("TestStart&name=" + std::to_string(test));
  }

  void run(std::size_t test, bool passes, const std::string& output) {
    start(test);
    for (const char c : output) batch_.on_output({&c, 1});
    event(passes ? "TestEnd&passed=1&elapsed_time=2ms" : "TestEnd&passed=0&elapsed_time=2ms");
    batch_.on_output((passes ? "[       OK ] " : "[  FAILED  ] ") + tests_[test] + " (2 ms)\n");
  }

  Observation finish(Ending::Kind kind) { return batch_.finish({.kind = kind, .exit_code = 0}); }

  std::vector<Observation> seen;

 private:
  Strings tests_ = {"S.0", "S.1", "S.2"};
  GtestBatch batch_;
};

RC_GTEST_PROP(GtestBatch, NoOutputChangesWhatTheEventsSayOrReachesAnotherTestUnnoticed, ()) {
  const auto noise = rc::gen::element<std::string>(
      "[ RUN      ] S.0\n", "[ RUN      ] S.1\n", "[ RUN      ] S.2\n", "[       OK ] S.0 (0 ms)\n",
      "[       OK ] S.1 (0 ms)\n", "[  SKIPPED ] S.1 (0 ms)\n", "[  FAILED  ] S.2 (0 ms)\n",
      "no line end ");
  Player player;
  std::vector<bool> passes;
  for (std::size_t test = 0; test < 3; ++test) {
    passes.push_back(*rc::gen::arbitrary<bool>());
    std::string output;
    for (const auto& part : *rc::gen::scale(0.04, rc::gen::container<Strings>(noise))) {
      output += "<" + std::to_string(test) + ">\n" + part;
    }
    player.run(test, passes.back(), output);
  }
  player.event("TestProgramEnd&passed=1");
  player.finish(Ending::Kind::exited);

  RC_ASSERT(player.seen.size() == 3U);
  for (std::size_t test = 0; test < 3; ++test) {
    const Observation& seen = player.seen[test];
    RC_ASSERT(seen.outcome == (passes[test] ? Outcome::passed : Outcome::failed));
    const bool has_foreign_output = contains(seen.output, "<" + std::to_string((test + 1) % 3)) ||
                                    contains(seen.output, "<" + std::to_string((test + 2) % 3));
    RC_ASSERT(!has_foreign_output || seen.doubt != Doubt::none);
  }
}

TEST(GtestBatch, ATestThatHadOnlyJustStartedWhenTimeRanOutIsNotBlamed) {
  Player patient(1h);
  patient.start(0);
  patient.finish(Ending::Kind::timed_out);
  EXPECT_THAT(patient.seen, testing::IsEmpty());

  Player hasty(0s);
  hasty.start(0);
  hasty.finish(Ending::Kind::timed_out);
  EXPECT_EQ(hasty.seen.at(0).outcome, Outcome::timed_out);
}

TEST(GtestBatch, AnExitOfZeroBetweenTestsIsAFailureOfTheProgram) {
  Player player;
  player.run(0, true, "");
  EXPECT_EQ(player.finish(Ending::Kind::exited).outcome, Outcome::failed);
  EXPECT_EQ(player.seen.at(1).outcome, Outcome::not_run);
}

}  // namespace
}  // namespace assay::ci
