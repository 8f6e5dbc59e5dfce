// SPDX-License-Identifier: Apache-2.0
#include <csignal>

#include "tests/sandbox.h"

namespace assay::test {
namespace {

using CommandSuite = Sandbox;

TEST_F(CommandSuite, EachFileIsATestWithAPrivateFolderItsOwnSeedAndItsArtifacts) {
  write_script("demos/a one.sh",
               R"sh(test -z "$(ls "$1")" && echo "$2" > "$1/seed.txt" && touch "$1/junk")sh");
  write_script("demos/b.sh", "echo \"gave up with $2\"; exit 4");
  project(R"(suites:
  demos:
    kind: command
    each: demos/*.sh
    run: ${{ test.path }} ${{ test.tmp }} ${{ test.seed }}
    artifacts: ["*.txt"]
)");
  const Answer run = ask({"run", "--seed", "7"});

  EXPECT_THAT(run.outcomes(), ElementsAre(Pair("a one.sh", "passed"), Pair("b.sh", "failed")));
  const Json kept = run.result("a one.sh");
  ASSERT_EQ(kept["artifacts"].size(), 1U);
  EXPECT_EQ(trim(report(kept["artifacts"][0])),
            kept["attempts"][0]["seeds"]["test"].get<std::string>());
  const std::string seed = run.text("/failures/0/seeds/test");
  EXPECT_NE(kept["attempts"][0]["seeds"]["test"], seed);
  EXPECT_EQ(run.text("/failures/0/message"), "exited with status 4: gave up with " + seed);
  EXPECT_EQ(ask({"run", "--seed", "7", "--test", "b.*"}).text("/failures/0/seeds/test"), seed);
  EXPECT_NE(ask({"run", "--seed", "8"}).text("/failures/0/seeds/test"), seed);
}

TEST_F(CommandSuite, SetUpFolderWrapperAndSeedArgumentAllReachTheTest) {
  write("sub/marker", "");
  write_script("check",
               R"sh(test -e marker && test -e "$OUTSIDE/ready" && test "$W$A$1" = "12-s42")sh");
  project(R"(suites:
  all:
    kind: command
    setup: ["touch ${{ env.OUTSIDE }}/ready"]
    cwd: sub
    env: {A: 2}
    wrap: env W=1
    seeds: {module: {arg: "-s${{ seed }}"}}
    run: ./check
)");
  EXPECT_EQ(ask({"run", "--seed", "42"}).status, 0);
  EXPECT_EQ(ask({"run", "--seed", "43"}).status, 1);
}

TEST_F(CommandSuite, AFailedSetUpFailsTheRunAndItsTestsDoNotRun) {
  project("suites: {all: {kind: command, setup: ['false'], run: 'true'}}");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.text("/failures/0/stage"), "setup");
  EXPECT_THAT(run.outcomes(), ElementsAre(Pair("", "not_run")));
}

TEST_F(CommandSuite, TestsRunAtTheSameTime) {
  write_script("t/a", R"(touch "$OUTSIDE/a"; until test -e "$OUTSIDE/b"; do sleep 0.01; done)");
  write_script("t/b", R"(touch "$OUTSIDE/b"; until test -e "$OUTSIDE/a"; do sleep 0.01; done)");
  project("suites: {all: {kind: command, each: t/*, timeout: 30s}}");
  EXPECT_EQ(ask({"run", "-j", "2"}).status, 0);
}

TEST_F(CommandSuite, TestsWhoseMemoryDoesNotFitTogetherTakeTurns) {
  project("suites: {all: {kind: command, run: 'true'}}");
  const auto memory = ask({"run"}).json["machine"]["memory"].get<std::uint64_t>();
  for (const std::string name : {"t/a", "t/b"}) {
    write_script(name, R"(mkdir "$OUTSIDE/busy" && sleep 0.3 && rmdir "$OUTSIDE/busy")");
  }
  project("suites: {all: {kind: command, each: t/*, needs: {memory: " +
          std::to_string(memory / 4 * 3) + "}}}");
  EXPECT_EQ(ask({"run", "-j", "2"}).text("/counts/passed"), "2");
}

TEST_F(CommandSuite, ExpectFailDoesNotCoverAProgramThatCannotStart) {
  project(R"(suites:
  fails: {kind: command, run: 'false', expect_fail: [fails]}
  missing: {kind: command, run: ./nothing, expect_fail: [missing]}
  shell: {kind: command, shell: ./nothing, expect_fail: [shell]}
)");
  EXPECT_THAT(
      ask({"run"}).outcomes(),
      ElementsAre(Pair("fails", "passed"), Pair("missing", "failed"), Pair("shell", "failed")));
}

TEST_F(CommandSuite, ASanitizersReportSuppliesTheFramesAndFailsEvenAnExitOfZero) {
  write("bad.c", R"(#include <stdlib.h>
int read_freed(void) { int* p = malloc(4); free(p); return *p; }
int overflow(int n) { return n + 2147483647; }
int main(int n, char** v) { return n > 1 ? read_freed() : overflow(n) * 0; })");
  write("clean.c", "int main(void) { return 0; }");
  shell(R"(cc -g -w -fsanitize=address,undefined bad.c -o "$OUTSIDE/bad"
           cc -fsanitize=address clean.c -o "$OUTSIDE/clean")");
  project(R"(suites:
  address: {kind: command, run: "${{ env.OUTSIDE }}/bad freed", expect_fail: [address]}
  clean: {kind: command, run: "${{ env.OUTSIDE }}/clean"}
  undefined: {kind: command, run: "${{ env.OUTSIDE }}/bad"}
)");
  const Answer run = ask({"run"});

  EXPECT_THAT(run.outcomes(), ElementsAre(Pair("address", "failed"), Pair("clean", "passed"),
                                          Pair("undefined", "failed")));
  EXPECT_THAT(run.text("/failures/0/message"), HasSubstr("heap-use-after-free"));
  EXPECT_EQ(run.text("/failures/0/frames/0/function"), "read_freed");
  EXPECT_EQ(run.text("/failures/0/frames/0/file"), "bad.c");
  EXPECT_THAT(run.text("/failures/1/message"), HasSubstr("signed integer overflow"));
}

TEST_F(CommandSuite, AFloodOfOutputIsCutAndWhatFollowsItIsKept) {
  project(
      R"(suites: {all: {kind: command, shell: 'echo first; yes | head -c 50000000; echo last; exit 1'}})");
  const std::string output = ask({"run"}).text("/failures/0/output");

  EXPECT_LT(output.size(), 200'000U);
  EXPECT_THAT(output, AllOf(StartsWith("first\n"), HasSubstr("bytes left out]"),
                            testing::EndsWith("last\n")));
}

TEST_F(CommandSuite, AnArtifactOrTestThatIsALoopOfLinksLosesNoResult) {
  write_script("t/real", R"(ln -s loop "$1/loop"; exit 1)");
  shell("ln -s loop t/loop");
  project(
      R"(suites: {all: {kind: command, each: t/*, run: "${{ test.path }} ${{ test.tmp }}", artifacts: ["*"]}})");
  EXPECT_THAT(ask({"run"}).outcomes(), ElementsAre(Pair("loop", "failed"), Pair("real", "failed")));
}

class Lifetime : public Sandbox {
 protected:
  /// Starts a run whose first test passes, and whose second waits and has a daemon.
  pid_t start_stuck_run() {
    write_script("t/1", "true");
    write_script(
        "t/2",
        R"(setsid sh -c 'echo $$ > "$OUTSIDE/new"; mv "$OUTSIDE/new" "$OUTSIDE/pid"; exec sleep 300' &
sleep 300)");
    write_script("t/3", "true");
    project("suites: {all: {kind: command, each: t/*}}");
    const pid_t child = spawn(command({"run", "-j", "1"}), {});
    EXPECT_TRUE(eventually([&] { return fs::exists(pid_file()); }));
    EXPECT_TRUE(eventually([&] { return ask({"show"}).text("/counts/passed") == "1"; }));
    return child;
  }

  fs::path pid_file() const { return outside() / "pid"; }
};

TEST_F(Lifetime, NoProcessOutlivesTheRun) {
  write_script("daemon", R"(setsid sh -c 'echo $$ > "$OUTSIDE/pid"; exec sleep 300' &
until test -s "$OUTSIDE/pid"; do sleep 0.01; done)");
  project("suites: {all: {kind: command, run: ./daemon}}");

  const Answer run = ask({"run"});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.text("/warnings/0"), HasSubstr("left processes running"));
  EXPECT_FALSE(is_alive(pid_file()));
}

TEST_F(Lifetime, AnInterruptedRunIsIncompleteAndStillWritesItsReports) {
  const pid_t child = start_stuck_run();
  kill(child, SIGINT);

  EXPECT_EQ(wait_for(child), 130);
  EXPECT_FALSE(is_alive(pid_file()));
  const Answer shown = ask({"show"});
  EXPECT_EQ(shown.text("/verdict"), "incomplete");
  EXPECT_THAT(shown.outcomes(),
              ElementsAre(Pair("1", "passed"), Pair("2", "not_run"), Pair("3", "not_run")));
  EXPECT_THAT(report("vote.txt"),
              StartsWith("Suggested vote: none\nReason: the run was interrupted"));
  EXPECT_THAT(report("junit.xml"), HasSubstr("<error type=\"incomplete\""));
}

TEST_F(Lifetime, AKilledRunKeepsWhatItHadReportedAndIsNeverPassed) {
  project("suites: {earlier: {kind: command, run: 'true'}, twice: {kind: command, run: 'true'}}");
  ASSERT_EQ(ask({"run"}).status, 0);
  const pid_t child = start_stuck_run();
  kill(child, SIGKILL);
  wait_for(child);

  EXPECT_FALSE(fs::exists(root() / ".assay/reports/latest/junit.xml"));
  EXPECT_TRUE(eventually([&] { return !is_alive(pid_file()); }));
  const Answer shown = ask({"show"});
  EXPECT_EQ(shown.text("/verdict"), "incomplete");
  EXPECT_THAT(shown.outcomes(), ElementsAre(Pair("", "not_run"), Pair("1", "passed")));
  EXPECT_EQ(ask({"run", "--test", "1"}).status, 0);
}

TEST_F(Lifetime, TwoRunsInOneFolderTakeTurns) {
  project(
      R"(suites: {all: {kind: command, shell: 'mkdir "$OUTSIDE/busy" && sleep 0.3 && rmdir "$OUTSIDE/busy"'}})");
  const pid_t first = spawn(command({"run"}), {});
  const pid_t second = spawn(command({"run"}), {});

  EXPECT_EQ(wait_for(first), 0);
  EXPECT_EQ(wait_for(second), 0);
}

TEST_F(CommandSuite, AProgramThatOnlyAsksForASanitizerIsStillTraced) {
  write("asks.cpp", R"(extern "C" [[gnu::weak]] void __asan_init();
int main() { __asan_init(); })");
  shell("c++ -g1 asks.cpp -o asks");
  project("suites:\n  asks: {kind: command, run: ./asks}\n");

  EXPECT_THAT(ask({"run"}).text("/failures/0/frames"), Not(testing::AnyOf("", "[]")));
}

}  // namespace
}  // namespace assay::test
