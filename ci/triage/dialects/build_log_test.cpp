// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>

#include "ci/triage/diagnosis.h"
#include "ci/triage/dialects/testing/subjects.h"
#include "support/process.h"

namespace assay::ci {
namespace {

using namespace testing;

bool is_installed(const std::string& program) {
  return find_program(program, value_of(current_environment(), "PATH")).has_value();
}

/// Diagnoses what a shell command prints in a folder that holds one file.
Diagnosis diagnose_command(const std::string& command, const std::string& file,
                           std::string_view content) {
  const TempDir folder;
  write_file(folder.path() / file, content);
  const auto log = capture({.argv = {"sh", "-c", command + " 2>&1"},
                            .env = merged(current_environment(), {{"LC_ALL", "C"}}),
                            .cwd = folder.path()})
                       .out;
  return diagnose_build_log(log).value_or(Diagnosis{.message = "nothing in: " + log});
}

auto is_at(const std::string& file, int line) {
  return ElementsAre(AllOf(Field(&Frame::file, EndsWith(file)), Field(&Frame::line, line)));
}

class Tool : public TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (!is_installed(GetParam())) GTEST_SKIP() << "needs " << GetParam();
  }
};

using Compiler = Tool;
using Linker = Tool;
INSTANTIATE_TEST_SUITE_P(Real, Compiler, Values("g++", "clang++"));
INSTANTIATE_TEST_SUITE_P(Real, Linker, Values("ld.bfd", "ld.gold", "ld.lld", "ld.mold"));

TEST_P(Compiler, FirstErrorComesWithItsExcerptAndWarningsAreSkipped) {
  const auto diagnosis =
      diagnose_command(GetParam() + " -Wall -c 'a b.cpp'", "a b.cpp",
                       "void f() { auto s = \"x.cpp:9:1: error: no\"; 1 == 2; }\n"
                       "int g() { return rows; }\n"
                       "int h() { return columns; }\n");

  EXPECT_THAT(diagnosis.message, StartsWith("a b.cpp:2:18: error: "));
  EXPECT_THAT(diagnosis.message, AllOf(HasSubstr("return rows;"), Not(HasSubstr("columns"))));
  EXPECT_THAT(diagnosis.frames, is_at("a b.cpp", 2));
}

TEST_P(Compiler, MissingHeaderAndBadFlagAreErrors) {
  EXPECT_THAT(diagnose_command(GetParam() + " -c a.cpp", "a.cpp", "#include \"no.h\"\n").frames,
              is_at("a.cpp", 1));
  EXPECT_THAT(diagnose_command(GetParam() + " -fno-such -c a.cpp", "a.cpp", "").message,
              ContainsRegex("^[^ ]+: error: .*-fno-such"));
}

TEST_P(Linker, UndefinedSymbolIsTheError) {
  const auto diagnosis = diagnose_command("g++ -g a.cpp -fuse-ld=" + GetParam().substr(3), "a.cpp",
                                          "int softmax(int);\nint main() { return softmax(1); }\n");

  EXPECT_EQ(diagnosis.dialect, "linker");
  EXPECT_THAT(std::string(first_line(diagnosis.message)), ContainsRegex("undefined.*softmax"));
  EXPECT_THAT(diagnosis.frames, AnyOf(IsEmpty(), is_at("/a.cpp", 2)));
}

TEST_P(Linker, MissingLibraryIsTheError) {
  EXPECT_THAT(
      diagnose_command("g++ a.cpp -lno_such -fuse-ld=" + GetParam().substr(3), "a.cpp", "").message,
      AllOf(HasSubstr("no_such"), Not(StartsWith("nothing"))));
}

TEST(Nvcc, ErrorGivesItsPlace) {
  if (!is_installed("nvcc")) GTEST_SKIP() << "needs nvcc";
  const auto diagnosis = diagnose_command("nvcc -c k.cu", "k.cu", "\nint f() { return rows; }\n");

  EXPECT_THAT(diagnosis.message, StartsWith("k.cu(2): error: "));
  EXPECT_THAT(diagnosis.frames, is_at("k.cu", 2));
}

TEST(BuildTool, CMakesCauseJoinsItsHeading) {
  if (!is_installed("cmake")) GTEST_SKIP() << "needs cmake";
  const auto diagnosis = diagnose_command(
      "cmake -P a.cmake", "a.cmake", "message(WARNING old)\nmessage(FATAL_ERROR \"no BLAS\")\n");

  EXPECT_EQ(diagnosis.message, "CMake Error at a.cmake:2 (message): no BLAS");
  EXPECT_THAT(diagnosis.frames, is_at("a.cmake", 2));
}

TEST(BuildTool, NinjasOwnErrorCountsButNotItsReportOfAFailedCommand) {
  if (!is_installed("ninja")) GTEST_SKIP() << "needs ninja";
  EXPECT_THAT(diagnose_command("ninja", "build.ninja", "build a: phony b\n").message,
              StartsWith("ninja: error: 'b'"));
  EXPECT_THAT(
      diagnose_command("ninja", "build.ninja", "rule r\n  command = false\nbuild a: r\n").message,
      StartsWith("nothing in: "));
}

TEST(BuildLog, WarningsNotesAndEchoesAreNoErrors) {
  EXPECT_FALSE(diagnose_build_log(
      "[1/2] Building CXX object error.cpp.o\n"
      "a.cpp:1:2: warning: error: is a word [-Wcpp]\n"
      "a.cpp:1:2: note: declared here\n"
      "/usr/bin/ld: warning: cannot find entry symbol _start\n"
      "FAILED: a.o\n"
      "collect2: error: ld returned 1 exit status\n"
      "clang: error: linker command failed with exit code 1 (use -v to see invocation)\n"
      "make: *** [Makefile:2: all] Error 1\n"));
}

TEST(BuildLog, KilledCompilerIsAnError) {
  const std::string line = "c++: fatal error: Killed signal terminated program cc1plus";
  EXPECT_THAT(diagnose_build_log("FAILED: a.o\n" + line + "\ncompilation terminated.\n"),
              Optional(Field(&Diagnosis::message, line)));
}

}  // namespace
}  // namespace assay::ci
