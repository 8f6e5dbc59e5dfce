// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// A C project whose program exits with the value of ANSWER, so a stale build shows as an outcome.
class Builds : public Sandbox {
 protected:
  Builds() {
    write("answer.h", "#ifndef ANSWER\n#define ANSWER 0\n#endif\n");
    write("main.c", "#include <answer.h>\nint main(void) { return ANSWER; }\n");
    lists("");
    settings("");
  }

  void lists(const std::string& more) const {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(demo C)
include_directories(.)
add_executable(test_main main.c)
if(DEFINED ANSWER)
  add_compile_definitions(ANSWER=${ANSWER})
endif()
)" + more);
  }

  void settings(const std::string& build, const std::string& top = "") const {
    project(top + "\nbuild:\n  system: cmake\n  " + build +
            "\nsuites:\n  all: {kind: command, each: '${{ build.dir }}/test_*'}\n");
  }

  /// "built passed", say: the status of the build, and the verdict.
  std::string run() const {
    const Answer answer = ask({"run"});
    return answer.text("/cells/0/builds/0/status") + " " + answer.text("/verdict");
  }
};

TEST_F(Builds, CellsWithEqualSettingsShareATreeAndASecondRunRebuildsNothing) {
  settings("define: {CMAKE_BUILD_TYPE: '${{ matrix.type }}'}",
           "matrix: {type: [Release, Debug], mode: [a, b]}\nenv: {MODE: '${{ matrix.mode }}'}");
  const Answer first = ask({"run"});
  const Answer second = ask({"run"});

  EXPECT_EQ(first.text("/counts/passed"), "4");
  EXPECT_EQ(first.text("/cells/0/builds/0/id"), first.text("/cells/1/builds/0/id"));
  EXPECT_NE(first.text("/cells/0/builds/0/id"), first.text("/cells/2/builds/0/id"));
  EXPECT_THAT(first.text("/cells/0/builds/0/toolchain/C"), HasSubstr(shell("cc -dumpversion")));
  for (const auto& cell : first.json["cells"]) EXPECT_EQ(cell["builds"][0]["status"], "built");
  for (const auto& cell : second.json["cells"]) EXPECT_EQ(cell["builds"][0]["status"], "reused");
}

TEST_F(Builds, CompileThroughCcacheAndShareObjectsBetweenTrees) {
  if (!find_program("ccache", env["PATH"])) GTEST_SKIP() << "ccache is not installed";
  settings("define: {CMAKE_BUILD_TYPE: Debug, OTHER: '${{ matrix.other }}'}",
           "matrix: {other: [a, b]}");

  EXPECT_EQ(run(), "built passed");
  const auto count = [&](const std::string& name) {
    return std::stoi(shell("ccache --print-stats | grep ^" + name + " | cut -f2"));
  };
  EXPECT_GT(count("cache_miss"), 0);
  EXPECT_EQ(count("direct_cache_hit"), count("cache_miss"));
}

TEST_F(Builds, AFailedBuildShowsItsFirstErrorAndStopsNoOtherCell) {
  write("main.c",
        "int main(void) {\n#if ANSWER\n  return first_mistake + second_mistake;\n#endif\n}\n");
  settings("define: {ANSWER: '${{ matrix.answer }}'}", "matrix: {answer: [1, 0]}");
  const Answer answer = ask({"run"});

  EXPECT_EQ(answer.status, 1);
  EXPECT_EQ(answer.text("/cells/0/builds/0/status"), "failed");
  EXPECT_EQ(answer.text("/counts/passed"), "1");
  EXPECT_EQ(answer.text("/counts/not_run"), "1");
  EXPECT_THAT(answer.text("/groups/0/title"),
              AllOf(StartsWith("main.c:3:"), HasSubstr("first_mistake")));
  EXPECT_EQ(answer.text("/groups/0/only_with"), R"({"answer":"1"})");
  EXPECT_THAT(report(answer.text("/failures/0/log")), HasSubstr("second_mistake"));
  EXPECT_EQ(ask({"repro", answer.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(Builds, ASettingThatWasRemovedIsGone) {
  settings("define: {ANSWER: 1}");
  ASSERT_EQ(run(), "built failed");
  settings("");
  EXPECT_EQ(run(), "built passed");
}

TEST_F(Builds, ANewDefaultOfAnOptionTakesEffect) {
  const std::string use = "add_compile_definitions(ANSWER=${VALUE})\n";
  lists("set(VALUE 0 CACHE STRING value)\n" + use);
  ASSERT_EQ(run(), "built passed");
  lists("set(VALUE 1 CACHE STRING value)\n" + use);
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, ADefaultThatCMakeReadsFromAnotherFileTakesEffect) {
  lists(
      "file(STRINGS value.txt read)\nset(VALUE ${read} CACHE STRING value)\n"
      "add_compile_definitions(ANSWER=${VALUE})\n");
  write("value.txt", "0");
  ASSERT_EQ(run(), "built passed");
  write("value.txt", "1");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, ADependencyThatHasAppearedSinceIsFound) {
  lists(
      "find_path(EXTRA extra.h PATHS ${CMAKE_SOURCE_DIR}/..)\n"
      "if(EXTRA)\n  add_compile_definitions(ANSWER=1)\nendif()\n");
  ASSERT_EQ(run(), "built passed");
  ASSERT_EQ(run(), "reused passed");
  write("../extra.h", "");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, ACopiedTestFollowsItsOriginal) {
  lists("file(GLOB scripts test_*.sh)\nfile(COPY ${scripts} DESTINATION .)\n");
  write_script("test_copy.sh", "exit 0");
  ASSERT_EQ(run(), "built passed");
  shell("cp -p test_copy.sh ../old; sed -i s/0/1/ test_copy.sh; touch -r ../old test_copy.sh");
  EXPECT_EQ(run(), "built failed");
  shell("rm test_copy.sh");
  EXPECT_EQ(run(), "built passed");
}

TEST_F(Builds, AnEditOfTheProjectFileAloneRebuildsNothing) {
  ASSERT_EQ(run(), "built passed");
  settings("", "name: renamed");
  EXPECT_EQ(run(), "reused passed");
}

TEST_F(Builds, SourceOutsideTheProjectIsNamedJudgedByItsOwnGitAndFoundByRepro) {
  write("answer.h", "#define ANSWER 1\n");
  commit();
  shell("mkdir ../lib; mv .git * ../lib");
  settings("source: ../lib");
  commit();
  const std::string id = ask({"run"}).text("/failures/0/id");
  write("unrelated", "");
  commit();
  EXPECT_EQ(ask({"repro", id}).text("/repro/finding"), "same_failure");

  write("../lib/answer.h", "#define ANSWER 0\n");
  EXPECT_EQ(ask({"run"}).text("/vote/reason"), "the source is modified: ../lib/answer.h");
  EXPECT_THAT(unwrapped(report("vote.txt")), HasSubstr("lib, built from outside the project"));
  EXPECT_EQ(ask({"repro", id}).status, 3);
}

TEST_F(Builds, ChangedContentRebuildsWhateverItsTimeStamp) {
  ASSERT_EQ(run(), "built passed");
  shell("cp -p answer.h ../old; sed -i s/0/1/ answer.h; touch -r ../old answer.h");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, AHeaderOutsideTheSourceThatChangedWithAnOldTimeStampRebuilds) {
  shell("mv answer.h ..");
  lists("include_directories(SYSTEM ..)\n");
  ASSERT_EQ(run(), "built passed");
  shell("sed -i s/0/1/ ../answer.h; touch -d 2001-01-01 ../answer.h");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, AnOrdinaryEditRebuildsOnlyWhatItTouches) {
  write("other.c", "int main(void) { return 0; }\n");
  lists("add_executable(test_other other.c)\n");
  ASSERT_EQ(run(), "built passed");
  write("answer.h", "#define ANSWER 1\n");
  const Answer answer = ask({"run"});

  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(report(answer.text("/cells/0/builds/0/log")),
              AllOf(HasSubstr("main.c.o"), Not(HasSubstr("other.c.o"))));
}

TEST_F(Builds, AnotherBuildEnvironmentIsAnotherBuild) {
  lists("if(DEFINED ENV{HOUSE_RULE})\n  add_compile_definitions(ANSWER=1)\nendif()\n");
  ASSERT_EQ(run(), "built passed");
  env["CFLAGS"] = "-DANSWER=1";
  EXPECT_EQ(run(), "built failed");
  env.erase("CFLAGS");
  EXPECT_EQ(run(), "built passed");
  env["HOUSE_RULE"] = "on";
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, AnotherCompilerAtTheSamePathIsAnotherBuild) {
  write_script("../compiler", R"(exec cc "$@")");
  env["CC"] = outside() / "compiler";
  ASSERT_EQ(run(), "built passed");
  write_script("../compiler", R"(exec cc -DANSWER=1 "$@")");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Builds, AnotherSourceRootDoesNotTakeOverTheTree) {
  env["ASSAY_STATE_DIR"] = outside() / "state";
  const Answer here = ask({"run"});
  shell("cp -a . ../copy; sed -i s/0/1/ ../copy/answer.h");
  const Answer there = ask({"run", "-C", "../copy"});

  EXPECT_EQ(there.status, 1);
  EXPECT_NE(there.text("/cells/0/builds/0/id"), here.text("/cells/0/builds/0/id"));
  EXPECT_EQ(run(), "reused passed");
}

class EitherGenerator : public Builds, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(Generator, EitherGenerator, testing::Values("Ninja", "Unix Makefiles"));

TEST_P(EitherGenerator, OnlyOutputsOfTheCurrentBuildAreTests) {
  env["CMAKE_GENERATOR"] = GetParam();
  lists(R"(file(GLOB extras RELATIVE ${CMAKE_SOURCE_DIR} extra_*.c)
foreach(extra ${extras})
  add_executable(test_${extra} ${extra})
endforeach())");
  shell("cp main.c extra_old.c");
  ASSERT_EQ(ask({"run"}).outcomes().count("test_extra_old.c"), 1U);
  ASSERT_EQ(run(), "reused passed");
  shell("mv extra_old.c extra_new.c");

  EXPECT_THAT(ask({"run"}).outcomes(),
              ElementsAre(Pair("test_extra_new.c", "passed"), Pair("test_main", "passed")));
}

TEST_F(Builds, ADefineThatTheBuildDidNotUseIsReportedOnEveryRun) {
  settings("define: {ANSWER: 0, USE_TYPO: '${{ matrix.typo }}'}", "matrix: {typo: [on]}");
  for (int i = 0; i < 2; ++i) {
    const Answer answer = ask({"run"});
    EXPECT_EQ(answer.text("/cells/0/builds/0/unused_defines"), R"(["USE_TYPO"])");
    EXPECT_THAT(answer.log, HasSubstr("did not use the define USE_TYPO"));
    EXPECT_THAT(report("vote.txt"), HasSubstr("did not use the define USE_TYPO"));
  }
}

TEST_F(Builds, ABuildWithNoSuiteIsACompileCheck) {
  project("build: {system: cmake}");
  EXPECT_EQ(run(), "built passed");
  EXPECT_EQ(ask({"run", "--test", "nothing"}).status, 2);
  write("main.c", "nonsense");
  EXPECT_EQ(run(), "failed failed");
}

}  // namespace
}  // namespace assay::test
