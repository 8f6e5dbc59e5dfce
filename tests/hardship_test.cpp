// SPDX-License-Identifier: Apache-2.0
// Tests that try to stall or bloat a run, and machines that run out of something.
#include <sys/resource.h>
#include <sys/wait.h>

#include <fstream>

#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class Hardship : public Sandbox {
 protected:
  Hardship() { project("suites:\n  all: {kind: command, each: t/*, timeout: 60s}\n"); }

  bool can(const std::string& script) const {
    return capture({.argv = {"sh", "-ec", script}, .env = env}).status == 0;
  }
};

TEST_F(Hardship, AGigabyteOfOutputBloatsNeitherMemoryNorTheRecord) {
  write_script("t/loud", "head -c 1000000000 /dev/zero; echo; echo last words; false");
  int status = 0;
  rusage usage{};
  wait4(spawn(command({"run"}), {}), &status, 0, &usage);

  EXPECT_THAT(ask({"show"}).text("/failures/0/message"), HasSubstr("last words"));
  EXPECT_LT(std::stoi(shell("du -sm .assay")), 10);
#ifndef __SANITIZE_ADDRESS__
  EXPECT_LT(usage.ru_maxrss, 100'000) << "KiB";
#endif
}

TEST_F(Hardship, ATestThatReadsStdinOrLeavesItsPipeOpenEndsAtOnce) {
  write_script("t/reads", "! read line");
  write_script("t/daemon", R"sh(setsid sh -c 'echo $$ > "$OUTSIDE/pid"; exec sleep 600' &
until test -s "$OUTSIDE/pid"; do sleep 0.01; done)sh");
  const Json run = Json::parse(shell("yes | assay run --json"));

  EXPECT_EQ(run["counts"]["passed"], 2);
  EXPECT_THAT(run["warnings"].dump(), HasSubstr("left processes running"));
  EXPECT_FALSE(is_alive(outside() / "pid"));
}

TEST_F(Hardship, UnderATerminalATestCanNeitherReachItNorStayStopped) {
  write_script("t/terminal", "! stty -echo < /dev/tty");
  write_script("t/shell", "sh -i -m -c true");
  write_script("t/stops", "kill -STOP $$");
  project("suites:\n  all: {kind: command, each: t/*, timeout: 2s}\n");
  if (!can("script --version")) GTEST_SKIP() << "script, of bsdutils, is not installed";
  shell("script -qec 'assay run' /dev/null || true");

  EXPECT_EQ(ask({"show"}).outcomes(),
            (Outcomes{{"shell", "passed"}, {"stops", "timed_out"}, {"terminal", "passed"}}));
}

TEST_F(Hardship, ATestsNameMayBeOfAnyLengthAndHoldAnything) {
  const std::string name = std::string(5000, 'n') + "/../<&\"'*\xC3\xA9 $(x)";
  write("names", name);
  project(R"(suites:
  all:
    kind: command
    list: cat names
    shell: echo ${{ test.name }} > ${{ test.tmp }}/name.txt; false
    artifacts: name.txt
)");
  const Answer run = ask({"run"});

  EXPECT_EQ(report(run.result(name)["artifacts"][0]), name + "\n");
  EXPECT_EQ(assay({"repro", run.text("/failures/0/id")}).status, 1);
}

TEST_F(Hardship, AListingThatHangsIsAProblemOfTheListing) {
  project("suites:\n  all: {kind: gtest, shell: 'sleep 600 # \"$@\"', list_timeout: 300ms}\n");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.text("/failures/0/stage"), "listing");
  EXPECT_EQ(run.text("/failures/0/outcome"), "timed_out");
}

TEST_F(Hardship, CatchingBacktracesLeavesLeakCheckingOn) {
  write("leak.c",
        "#include <stdlib.h>\nint main(int n, char** v) { void* volatile p = malloc(9); if (n == "
        "1) free(p); p = 0; }");
  shell(R"(cc -g -fsanitize=address leak.c -o "$OUTSIDE/leak")");
  write_script("t/clean", R"(exec "$OUTSIDE/leak")");
  write_script("t/leaks", R"(exec "$OUTSIDE/leak" yes)");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.outcomes(), (Outcomes{{"clean", "passed"}, {"leaks", "failed"}}));
  EXPECT_THAT(run.text("/failures/0/message"), HasSubstr("leak"));
}

TEST_F(Hardship, AFullDiskEndsTheRunAndWhatWasReportedIsThere) {
  if (!can("unshare -rm mount -t tmpfs none /mnt"))
    GTEST_SKIP() << "mounting a small disk needs user namespaces";
  write_script("t/a", "false");
  write_script(
      "t/b",
      R"(until grep -q Failed "$OUTSIDE/log"; do sleep 0.02; done; cat /dev/zero > "$OUTSIDE/disk/fill"; true)");
  write_script("t/c", "true");
  write_script("../session", R"(mount -t tmpfs -o size=2m none "$OUTSIDE/disk"
export ASSAY_STATE_DIR="$OUTSIDE/disk/state"
assay run -j 1 2> "$OUTSIDE/log"; echo $?
rm "$OUTSIDE/disk/fill"
assay show --json > "$OUTSIDE/shown.json")");
  fs::create_directory(outside() / "disk");

  EXPECT_EQ(shell("unshare -rm ../session"), "3");
  EXPECT_THAT(read_file(outside() / "log"), testing::ContainsRegex("full|No space"));
  const Answer shown{.json = Json::parse(read_file(outside() / "shown.json"))};
  EXPECT_EQ(shown.outcomes().at("a"), "failed");
  EXPECT_NE(shown.text("/counts/not_run"), "0");
}

/// Puts assay into a new control group below this process's own, where that is allowed.
class InAControlGroup : public Hardship {
 protected:
  void TearDown() override {
    std::error_code error;
    EXPECT_TRUE(group_.empty() || eventually([&] { return fs::remove(group_, error); }));
  }

  /// `limits` has the file and value for each version of control groups.
  bool limit(const std::string& controller, const Environment& limits) {
    const std::string groups = read_file("/proc/self/cgroup");
    for (const auto line : split_lines(groups)) {
      const auto fields = split(line, ':');
      const auto controllers = split(fields.at(1), ',');
      if (!fields[1].empty() && std::ranges::count(controllers, controller) == 0) continue;
      const fs::path own =
          fs::path("/sys/fs/cgroup") / fields[1] / fs::path(fields.at(2)).relative_path();
      const fs::path dir = own / ("assay-test-" + std::to_string(getpid()));
      std::error_code error;
      if (!fs::exists(own / "cgroup.procs") || !fs::create_directory(dir, error)) continue;
      group_ = dir;
      bool is_limited = false;
      for (const auto& [file, value] : limits) {
        if (fs::exists(dir / file) && (std::ofstream(dir / file) << value << std::flush))
          is_limited = true;
      }
      return is_limited;
    }
    return false;
  }

  Answer run_inside() const {
    return {.json =
                Json::parse(shell("echo $$ > " + shell_quote((group_ / "cgroup.procs").native()) +
                                  "; assay run --json || true"))};
  }

 private:
  fs::path group_;
};

TEST_F(InAControlGroup, AnOutOfMemoryKillIsNamedAndTheRestGoOn) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "with AddressSanitizer assay is so large that the kernel may kill it instead";
#endif
  const std::string bytes = std::to_string(400 << 20);
  if (!limit("memory", {{"memory.max", bytes},
                        {"memory.swap.max", "0"},
                        {"memory.limit_in_bytes", bytes},
                        {"memory.swappiness", "0"}})) {
    GTEST_SKIP() << "this user cannot make a control group with a memory limit";
  }
  write_script("t/a_greedy", "exec dd if=/dev/zero of=/dev/null bs=1G count=1");
  write_script("t/b_killed", "kill -KILL $$");
  write_script("t/c_fine", "true");
  project("suites:\n  all: {kind: command, each: t/*, needs: {memory: 300MiB}}\n");
  const Answer run = run_inside();

  EXPECT_EQ(run.text("/machine/memory"), bytes);
  EXPECT_EQ(run.outcomes(),
            (Outcomes{{"a_greedy", "crashed"}, {"b_killed", "crashed"}, {"c_fine", "passed"}}));
  EXPECT_THAT(run.failure("a_greedy")["message"].dump(), HasSubstr("out of memory"));
  EXPECT_THAT(run.failure("b_killed")["message"].dump(), Not(HasSubstr("memory")));
}

TEST_F(InAControlGroup, TheCpuQuotaLimitsTheWorkers) {
  if (!limit("cpu", {{"cpu.max", "100000 100000"}, {"cpu.cfs_quota_us", "100000"}})) {
    GTEST_SKIP() << "this user cannot make a control group with a CPU quota";
  }
  for (const char* name : {"t/a", "t/b"})
    write_script(name, R"(cd "$OUTSIDE"; mkdir busy && sleep 0.1 && rmdir busy)");
  const Answer run = run_inside();

  EXPECT_EQ(run.text("/machine/cpus"), "1");
  EXPECT_EQ(run.text("/counts/passed"), "2");
}

TEST_F(Hardship, TheAffinityMaskLimitsTheWorkers) {
  write_script("t/a", "true");

  EXPECT_EQ(Json::parse(shell("taskset -c " + std::to_string(sched_getcpu()) +
                              " assay run --json"))["machine"]["cpus"],
            1);
}

}  // namespace
}  // namespace assay::test
