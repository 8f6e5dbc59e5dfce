// SPDX-License-Identifier: Apache-2.0
#include <sys/wait.h>

#include <csignal>

#include "ci/runner/trace/testing/supervised.h"

namespace assay::ci {
namespace {

using namespace testing;

bool eventually(const std::function<bool()>& is_true) {
  const auto limit = Clock::now() + 20s;
  while (!is_true() && Clock::now() < limit) std::this_thread::sleep_for(5ms);
  return is_true();
}

/// The parameter says whether tracing is on. However a test ends, no process may be left.
class Lifetime : public Traced, public WithParamInterface<bool> {
 protected:
  Ending run_script(const std::string& text) { return run(script(text), GetParam()); }
  void TearDown() override { EXPECT_EQ(count_marked(mark), 0); }
};

INSTANTIATE_TEST_SUITE_P(Tracing, Lifetime, Bool());

TEST_P(Lifetime, HangGivesEveryThreadOfEveryProcess) {
  const Ending ending = run_script(R"("$0" hang; exit 1)");

  EXPECT_EQ(ending.kind, Kind::timed_out);
  EXPECT_EQ(ending.detail, "");
  ASSERT_THAT(ending.threads,
              ElementsAre(Field(&ThreadStack::name, "sh"), Field(&ThreadStack::name, "crasher"),
                          Field(&ThreadStack::name, "worker")));
  EXPECT_THAT(ending.threads[2].frames, Contains(IsIn("crasher::wait_on_worker()")));
  EXPECT_EQ(ending.threads[2].process, ending.threads[1].thread);
}

TEST_P(Lifetime, StoppedProcessStaysStoppedAndGivesItsStack) {
  const Ending ending = run_script(
      "(until grep -qi '^State:.t' /proc/$$/status; do :; done; sleep 0.2; echo ready) &"
      "kill -STOP $$; echo woke");

  EXPECT_EQ(ending.kind, Kind::timed_out);
  EXPECT_EQ(recorder.output, "ready\n");
  ASSERT_THAT(ending.threads, Not(IsEmpty()));
  EXPECT_THAT(ending.threads[0].frames, Not(IsEmpty()));
}

TEST_P(Lifetime, StoppedProcessCanBeContinued) {
  EXPECT_EQ(
      run_script("(while sleep 0.02; do kill -CONT $$; done) & kill -STOP $$; kill $!; exit 7")
          .exit_code,
      7);
}

TEST_P(Lifetime, ThreadThatCannotBeStoppedDoesNotHoldUpTheRest) {
  const Ending ending = run_script(R"(exec "$0" unstoppable)");

  EXPECT_EQ(ending.kind, Kind::timed_out);
  ASSERT_THAT(ending.threads, SizeIs(2));
  EXPECT_THAT(ending.threads[1].frames, Contains(IsIn("crasher::wait_on_worker()")));
}

TEST_P(Lifetime, EndlessOutputDoesNotStarveTheDeadline) {
  struct Counter : Watcher {
    std::size_t bytes = 0;
    void on_output(std::string_view more) override { bytes += more.size(); }
    Clock::time_point deadline() const override {
      return bytes < 50'000'000 ? Clock::time_point::max() : Clock::time_point::min();
    }
  } counter;

  EXPECT_EQ(supervisor.run(command_of({"yes"}), GetParam(), counter, {}).kind, Kind::timed_out);
  EXPECT_LT(counter.bytes, 60'000'000);
}

TEST_P(Lifetime, StopRequestFromAnotherThreadInterrupts) {
  const std::jthread stopper([this] {
    eventually([this] { return count_marked(mark) >= 2; });
    stop.request_stop();
  });

  EXPECT_EQ(run_script("trap '' TERM INT; sleep 60 & sleep 60").kind, Kind::interrupted);
}

TEST_P(Lifetime, DaemonAndChildThatHoldsThePipeAreKilledAndCounted) {
  const Ending ending = run_script("(setsid sleep 60 >/dev/null 2>&1 &); sleep 60 & echo done");

  EXPECT_EQ(ending.exit_code, 0);
  EXPECT_EQ(ending.leaked, 2);
  EXPECT_EQ(recorder.output, "done\n");
}

TEST_P(Lifetime, ForkLoopsAreKilled) {
  const Ending ending = run_script(
      R"("$0" hop; (for i in $(seq 200); do setsid sleep 60 & sleep 0.01; done) & exit 0)");

  EXPECT_EQ(ending.exit_code, 0);
  EXPECT_EQ(ending.detail, "");
}

TEST_P(Lifetime, ProgramThatKillsItsGroupOnlyKillsItself) {
  EXPECT_EQ(run_script("sleep 60 & kill -KILL 0").signal, "SIGKILL");
  EXPECT_EQ(run_script("exit 3").exit_code, 3);
}

TEST_P(Lifetime, ProgramThatKillsItsParentHasCrashedAndTheNextOneRuns) {
  const int port = supervisor.event_port();
  const Ending ending = run_script("setsid sleep 60 & kill -KILL $PPID; sleep 60");

  EXPECT_EQ(ending.kind, Kind::crashed);
  EXPECT_THAT(ending.detail, HasSubstr("assay-trace"));
  EXPECT_EQ(run_script("exit 3").exit_code, 3);
  EXPECT_EQ(supervisor.event_port(), port);
}

TEST_P(Lifetime, OtherSignalsToTheParentDoNothing) {
  EXPECT_EQ(run_script("kill -TERM $PPID; kill -STOP $PPID; exit 3").exit_code, 3);
}

TEST_P(Lifetime, ExceptionFromTheWatcherKillsTheProgram) {
  recorder.on_delivery = [] { throw std::runtime_error("disk full"); };

  EXPECT_THROW(run_script("sleep 60 & echo; sleep 60"), std::runtime_error);
  EXPECT_EQ(run_script("exit 3").exit_code, 3);
}

TEST_P(Lifetime, NothingOutlivesAKilledAssay) {
  const pid_t assay = fork();
  ASSERT_GE(assay, 0);
  if (assay == 0) {
    Command launcher = tracer_command();
    Command command = command_of(script("setsid sleep 60 & echo; sleep 60"));
    launcher.env["MARK"] = command.env["MARK"] = mark;
    recorder.on_delivery = [] { raise(SIGKILL); };
    Supervisor(launcher).run(command, GetParam(), recorder, {});
    _exit(1);
  }

  EXPECT_EQ(wait_for(assay), 128 + SIGKILL);
  EXPECT_TRUE(eventually([this] { return count_marked(mark) == 0; }));
}

}  // namespace
}  // namespace assay::ci
