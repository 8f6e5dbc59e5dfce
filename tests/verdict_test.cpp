// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class Verdict : public Sandbox {
 protected:
  /// Commits a project with an axis `gpu`, an instant build, and a suite that fails if BAD names
  /// the cell's value.
  void commit_project(const std::string& more = "", const std::string& build = "") const {
    const std::string usual = empty_build();
    project("matrix: {gpu: [off, on]}\nrelease: {experimental: {gpu: on}}\n" +
            (build.empty() ? usual : build) + R"(
suites:
  unit: {kind: command, run: "test '${{ env.BAD }}' != ${{ matrix.gpu }}"}
  )" + more +
            "\n");
    commit();
  }

  /// "0 passed +1", say.
  std::string run(Strings flags = {}) const {
    flags.insert(flags.begin(), "run");
    const Answer answer = ask(flags);
    const std::string vote = answer.text("/vote/suggested");
    EXPECT_THAT(report("vote.txt"), StartsWith("Suggested vote: " + vote + "\n"));
    return std::to_string(answer.status) + " " + answer.text("/verdict") + " " + vote;
  }

  /// The mail as far as what was checked.
  std::string first_lines() const {
    const std::string mail = report("vote.txt");
    return unwrapped(mail.substr(0, mail.find("\nChecked:")));
  }
};

TEST_F(Verdict, AFailureIsMinusOneUnlessItIsOnlyInExperimentalCells) {
  commit_project();
  EXPECT_EQ(run(), "0 passed +1");
  env["BAD"] = "off";
  EXPECT_EQ(run(), "1 failed -1");
  env["BAD"] = "on";
  EXPECT_EQ(run(), "1 failed -0");
}

TEST_F(Verdict, ASuiteThatRunsOnceIsNotExcusedByTheCellThatItRanIn) {
  commit_project("lint: {kind: command, build: none, run: 'false'}");
  EXPECT_EQ(run({"--cell", "gpu=on"}), "1 failed -1");
  EXPECT_EQ(ask({"run"}).text("/counts/failed"), "1");
}

TEST_F(Verdict, AFilteredRunSuggestsNoVote) {
  commit_project();
  EXPECT_EQ(run({"--test", "unit"}), "0 passed none");
}

TEST_F(Verdict, ModifiedOrUntrackedSourceSuggestsNoVoteButIgnoredFilesDoNotCount) {
  write(".gitignore", "*.log\n");
  commit_project();
  write("notes.log", "ignored");
  EXPECT_EQ(run(), "0 passed +1");
  write("new.txt", "untracked");
  EXPECT_EQ(run(), "0 passed none");
  commit();
  write("new.txt", "changed");
  EXPECT_EQ(run(), "0 passed none");
}

TEST_F(Verdict, ARunThatBuiltNothingSuggestsNoVote) {
  commit_project("", "\n");
  EXPECT_EQ(run(), "0 passed none");
  EXPECT_THAT(first_lines(), HasSubstr("nothing was built"));
}

TEST_F(Verdict, WhatWasNotCheckedStandsInTheMailsFirstLines) {
  commit_project("slow: {kind: command, run: 'true'}");
  EXPECT_EQ(run({"--cell", "gpu=off", "--suite", "unit"}), "0 passed +1");
  EXPECT_THAT(first_lines(), AllOf(HasSubstr("release artifacts"),
                                   HasSubstr("1 of the matrix's 2 cells: not selected"),
                                   HasSubstr("suite slow: not selected")));
}

TEST_F(Verdict, UnmetNeedsAreListedInEveryReportAndCountOnlyUnderStrict) {
  commit_project("big: {kind: command, run: 'false', needs: {memory: 900TiB, files: [data.bin]}}",
                 "build: {system: cmake, needs: {when: {gpu: on}, programs: [no-such-cc], headers: "
                 "[no_such.h, stdio.h]}}");

  EXPECT_EQ(run(), "0 passed +1");
  for (const char* file : {"summary.txt", "report.json", "junit.xml", "vote.txt"}) {
    EXPECT_THAT(unwrapped(report(file)),
                AllOf(HasSubstr("no-such-cc is not on PATH; the compiler does not find no_such.h"),
                      HasSubstr("data.bin does not exist; needs 900 TiB of memory"),
                      Not(HasSubstr("stdio.h"))))
        << file;
  }
  const Answer shown = ask({"show"});
  EXPECT_EQ(shown.text("/cells/1/builds/0/status"), "unavailable");
  EXPECT_EQ(shown.text("/counts/passed"), "1");
  EXPECT_EQ(shown.text("/counts/not_run"), "3");
  EXPECT_EQ(run({"--strict", "--cell", "gpu=off"}), "3 incomplete none");
  EXPECT_EQ(run({"--strict", "--suite", "unit"}), "3 incomplete none");
  EXPECT_EQ(run({"--cell", "gpu=on"}), "3 incomplete none");
}

TEST_F(Verdict, AGpuCellWithNoGpuReadsBuiltNotRunOnAGpu) {
  commit_project("kernels: {kind: command, run: 'true', when: {gpu: on}, needs: {gpus: 1}}");
  write_script("../bin/nvidia-smi", "echo 'GPU 0: Mock Card (UUID: GPU-1234)'");
  env["PATH"] = (outside() / "bin").string() + ":" + env["PATH"];

  env["CUDA_VISIBLE_DEVICES"] = "";
  EXPECT_EQ(run(), "0 passed +1");
  EXPECT_THAT(first_lines(), HasSubstr("cell gpu=on: built, not run on a GPU"));
  env.erase("CUDA_VISIBLE_DEVICES");
  EXPECT_EQ(run({"--strict"}), "0 passed +1");
  EXPECT_THAT(unwrapped(report("vote.txt")),
              AllOf(HasSubstr("Mock Card"), Not(HasSubstr("not run on a GPU"))));
  EXPECT_THAT(ask({"run", "--suite", "unit"}).text("/cells/1/state"),
              StartsWith("built, not run on a GPU"));
}

TEST_F(Verdict, AFilterOrSuiteThatMatchesNoTestIsNeverAPass) {
  commit_project(
      "demos: {kind: command, each: demos/*}\n  kernels: {kind: command, run: 'true', when: {gpu: "
      "on}}");

  EXPECT_EQ(run(), "3 incomplete none");
  EXPECT_THAT(first_lines(), HasSubstr("no file matches"));
  EXPECT_EQ(run({"--suite", "unit", "--test", "unit", "--test", "typo"}), "2 incomplete none");
  EXPECT_THAT(first_lines(), HasSubstr("no test matches 'typo'"));
  EXPECT_EQ(assay({"run", "--suite", "kernels", "--cell", "gpu=off"}).status, 2);

  commit_project(
      "kernels: {kind: command, run: 'true', when: {gpu: on}}\nplans: {p: {suites: [kernels]}}");
  EXPECT_EQ(run({"--cell", "gpu=off"}), "3 incomplete none");
  EXPECT_THAT(first_lines(), HasSubstr("suite kernels: applies to none of the selected cells"));
}

TEST_F(Verdict, ASuiteWhoseBuildIsNotSelectedSaysSo) {
  project(
      "builds: {one: {system: script, run: 'true'}, two: {system: script, run: 'true'}}\n"
      "suites: {a: {kind: command, run: 'true', build: one}}\n");

  EXPECT_EQ(ask({"run", "--build", "two", "--suite", "a"}).text("/error/hint"), "add --build one");
  ask({"run", "--build", "two"});
  EXPECT_THAT(unwrapped(report("vote.txt")), HasSubstr("none of the selected cells and builds"));
}

TEST_F(Verdict, AChangeOfTheSourceDuringTheRunMakesItIncomplete) {
  write("tracked.txt", "");
  shell(
      "git init -q ../lib; cd ../lib; touch inner.txt; git add .; "
      "git -c user.name=T -c user.email=t@example.org commit -qm inner");
  shell("git init -q .; git -c protocol.file.allow=always submodule add -q \"$OUTSIDE/lib\" lib");
  commit_project(R"(edit: {kind: command, shell: 'echo more >> "${VICTIM:-/dev/null}"'})");
  ASSERT_EQ(run(), "0 passed +1");

  for (const std::string victim : {"tracked.txt", "untracked.txt", "lib/inner.txt"}) {
    env["VICTIM"] = victim;
    EXPECT_EQ(run(), "3 incomplete none");
    EXPECT_THAT(first_lines(), HasSubstr("the source changed during the run: " + victim));
  }
}

TEST_F(Verdict, TheRunsOwnLogIsNoChangeOfTheSource) {
  commit_project();
  EXPECT_EQ(shell("assay run > run.txt 2> progress.txt; head -n 1 .assay/reports/latest/vote.txt"),
            "Suggested vote: +1");
}

class Blame : public Sandbox {
 protected:
  /// A test that fails where `a` is on, and cannot run where `unless` says.
  Answer run_with(const std::string& exclude,
                  const std::string& unmet = "{a: off, b: off, c: on}") const {
    project("matrix: {a: [off, on], b: [off, on], c: [off, on], exclude: [" + exclude + R"(]}
suites:
  t:
    kind: command
    run: test ${{ matrix.a }} = off
    needs: {files: [nothing], when: )" +
            unmet + "}\n");
    return ask({"run"});
  }
};

TEST_F(Blame, CountsOnlyCellsWhereTheTestRan) {
  const Answer run = run_with("{a: on, b: on, c: on}");

  EXPECT_EQ(run.text("/groups/0/only_with"), R"({"a":"on"})");
  EXPECT_EQ(run.text("/groups/0/confirmed"), "true");
  EXPECT_THAT(run.log, HasSubstr("only with a=on: 3 of 3 such cells, 0 of 3 others"));
}

TEST_F(Blame, IsOnlySuspectedWhenAxesMoveTogetherAndPairsCountCellsThatRan) {
  const Answer run = run_with("{c: on}", "[{a: on, b: off}, {a: off, b: on}]");

  EXPECT_EQ(run.text("/groups/0/confirmed"), "false");
  EXPECT_THAT(report("vote.txt"),
              AllOf(HasSubstr("suspected with a=on or b=on"), Not(HasSubstr("only with"))));
  EXPECT_EQ(run.text("/pairs"), R"({"covered":6,"possible":8})");
}

}  // namespace
}  // namespace assay::test
