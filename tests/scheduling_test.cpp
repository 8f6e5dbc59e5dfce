// SPDX-License-Identifier: Apache-2.0
#include <csignal>

#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class Scheduling : public Sandbox {
 protected:
  /// A test that notes its name, and then runs `rest`.
  void add_test(const std::string& name, const std::string& rest = "true") const {
    write_script("t/" + name, "echo " + name + R"( >> "$OUTSIDE/events"; )" + rest);
  }

  /// Takes the names that were noted.
  std::string events() const {
    return unwrapped(shell(R"(cd "$OUTSIDE"; touch events; cat events; rm events)"));
  }
};

TEST_F(Scheduling, TheTestThatTookLongestLastTimeStartsFirst) {
  add_test("a");
  add_test("b", "sleep 0.5");
  project("suites:\n  all: {kind: command, each: t/*}\n");

  ask({"run", "-j", "1"});
  EXPECT_EQ(events(), "a b");
  ask({"run", "-j", "1"});
  EXPECT_EQ(events(), "b a");
}

TEST_F(Scheduling, TheTestsOfOneBuildRunWhileTheNextIsBuilding) {
  // The second build ends only once the first one's test has run.
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(slow NONE)
if(N EQUAL 2)
  execute_process(COMMAND sh -c [[until test -f "$OUTSIDE/events"; do sleep 0.02; done]]
                  TIMEOUT 60 COMMAND_ERROR_IS_FATAL ANY)
endif())");
  add_test("a");
  project(R"(matrix: {n: [1, 2]}
build: {system: cmake, define: {N: "${{ matrix.n }}"}}
suites:
  all: {kind: command, each: t/*}
)");

  EXPECT_EQ(ask({"run", "-j", "2"}).text("/counts/passed"), "2");
}

TEST_F(Scheduling, SuitesThatRunFirstGateTheBuildsAndTheRest) {
  add_test("lint", R"(sleep 0.1; echo linted >> "$OUTSIDE/events"; test -z "$BAD")");
  add_test("unit");
  project(empty_build() + R"(suites:
  unit: {kind: command, run: t/unit}
  lint: {kind: command, run: t/lint, build: none}
plans:
  pr: {first: [lint], suites: [unit]}
)");

  EXPECT_EQ(ask({"run", "-j", "4"}).status, 0);
  EXPECT_EQ(events(), "lint linted unit");
  env["BAD"] = "1";
  const Answer run = ask({"run", "-j", "4"});
  EXPECT_EQ(run.outcomes(), (Outcomes{{"lint", "failed"}, {"", "not_run"}}));
  EXPECT_EQ(run.text("/cells/0/builds/0/status"), "not_run");
  EXPECT_THAT(run.text("/not_checked"), HasSubstr("suite lint, which runs first, did not pass"));
}

TEST_F(Scheduling, TestsThatNeedAGpuOrEveryCpuTakeTurns) {
  write_script("../bin/nvidia-smi", "echo 'GPU 0: Stand-in (UUID: GPU-1)'");
  env["PATH"] = (outside() / "bin").string() + ":" + env["PATH"];
  for (const char* name : {"a", "b", "c"})
    add_test(name, R"(cd "$OUTSIDE"; mkdir busy && sleep 0.05 && rmdir busy)");

  project("suites:\n  all: {kind: command, each: t/*, needs: {gpus: 1}}\n");
  const Answer run = ask({"run", "-j", "3"});
  EXPECT_EQ(run.text("/counts/passed"), "3");
  const std::string cpus = run.text("/machine/cpus");
  project("suites:\n  all: {kind: command, each: t/*, needs: {cpus: " + cpus + "}}\n");
  EXPECT_EQ(ask({"run"}).text("/counts/passed"), "3");
}

class Resume : public Scheduling {
 protected:
  /// Leaves a run in which `a` has passed, `b` has failed, and `c` and `d` have no result.
  void start_and_stop_with(int signal) {
    add_test("a");
    add_test("b", "false");
    add_test("c", R"(test -f "$OUTSIDE/go" || sleep 600)");
    add_test("d", R"(test "$STEERS" = first)");
    project("suites:\n  all: {kind: command, each: t/*}\n");
    env["STEERS"] = "first";
    const pid_t pid = spawn(command({"run", "-j", "1", "--seed", "5"}), {});
    EXPECT_TRUE(eventually([&] {
      return contains(assay({"show", "--json"}).out, R"("failed": 1)") &&
             contains(read_file(outside() / "events"), "c");
    }));
    kill(pid, signal);
    status = wait_for(pid);
    env["STEERS"] = "second";
    write("../go", "");
    events();
  }

  int status = 0;
};

TEST_F(Resume, KeepsToTheBuildsThatWereChosen) {
  project(
      "builds: {good: {system: script, run: 'true'}, bad: {system: script, run: 'false'}}\n"
      "suites:\n  a: {kind: command, run: 'true', build: good}\n");

  EXPECT_EQ(ask({"run", "--build", "good"}).status, 0);
  EXPECT_EQ(ask({"run", "--resume"}).status, 0);
}

TEST_F(Resume, LeavesAGateShutWhoseBuildStillFails) {
  project(
      "build: {system: script, run: 'false'}\nplans: {all: {first: gate}}\n"
      "suites:\n  gate: {kind: command, run: 'true'}\n  rest: {kind: command, run: 'true', build: "
      "none}\n");

  EXPECT_EQ(ask({"run"}).text("/counts/passed"), "0");
  EXPECT_EQ(ask({"run", "--resume"}).text("/counts/passed"), "0");
}

TEST_F(Resume, GoesOnWithTheSameRunAndRepeatsNothing) {
  start_and_stop_with(SIGKILL);
  const Answer before = ask({"show"});
  const Answer run = ask({"run", "--resume", "-j", "1"});

  EXPECT_EQ(events(), "c d");
  EXPECT_EQ(run.outcomes(),
            (Outcomes{{"a", "passed"}, {"b", "failed"}, {"c", "passed"}, {"d", "passed"}}));
  EXPECT_EQ(run.status, 1);
  for (const char* key : {"/run", "/seed", "/failures/0/id"})
    EXPECT_EQ(run.text(key), before.text(key));
  EXPECT_THAT(run.text("/warnings"), HasSubstr("resumed"));
}

TEST_F(Resume, FollowsSigtermWhichStillWritesTheReports) {
  start_and_stop_with(SIGTERM);

  EXPECT_EQ(status, 130);
  EXPECT_THAT(report("junit.xml"), HasSubstr("interrupted"));
  EXPECT_EQ(ask({"run", "--resume"}).text("/counts/not_run"), "0");
}

TEST_F(Resume, IsRefusedOnceTheSourceHasChanged) {
  start_and_stop_with(SIGKILL);
  add_test("b");
  const Answer run = ask({"run", "--resume"});

  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.text("/error/cause"), HasSubstr("the source has changed"));
  EXPECT_EQ(ask({"show"}).text("/counts/failed"), "1");
}

TEST_F(Resume, KeepsAFailedSetUpOnRecordOnce) {
  project(R"(suites:
  all: {kind: command, setup: "test -f ${{ env.OUTSIDE }}/go", run: "true"}
)");
  ask({"run"});
  EXPECT_EQ(ask({"run", "--resume"}).json["failures"].size(), 1U);
  write("../go", "");
  const Answer run = ask({"run", "--resume"});

  EXPECT_EQ(run.text("/counts/passed"), "1");
  EXPECT_EQ(run.text("/verdict"), "failed");
}

TEST_F(Resume, DoesNotPassAProgramWhoseTestsAreNoLongerTheSame) {
  write("../names", "a\nb\n");
  project(R"(suites:
  all:
    kind: command
    list: cat ${{ env.OUTSIDE }}/names
    run: "true ${{ test.name }}"
)");
  ASSERT_EQ(ask({"run"}).status, 0);
  write("../names", "a\n");

  EXPECT_EQ(ask({"run", "--resume"}).text("/verdict"), "incomplete");
}

}  // namespace
}  // namespace assay::test
