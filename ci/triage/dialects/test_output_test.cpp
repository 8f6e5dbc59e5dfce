// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>
#include <sys/resource.h>

#include "ci/triage/diagnosis.h"
#include "ci/triage/dialects/testing/subjects.h"
#include "support/process.h"

namespace assay::ci {
namespace {

using namespace testing;

Diagnosis diagnose(std::string_view output) {
  return diagnose_test_output(output).value_or(
      Diagnosis{.message = "nothing in: " + std::string(output)});
}

std::string errors_of(const Strings& argv, const Environment& variables = {}) {
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  return capture({.argv = argv, .env = merged(current_environment(), variables)}).err;
}

struct Report {
  std::string subject;
  std::string mode;
  std::string message;
  std::string function;
  std::string signal;
};

class Sanitizer : public TestWithParam<Report> {};

TEST_P(Sanitizer, ReportGivesTheFaultAndItsFirstStack) {
  const Report& report = GetParam();
  SKIP_WITHOUT_SUBJECT(report.subject);
  const auto output = errors_of({subject_path(report.subject), report.mode},
                                {{"UBSAN_OPTIONS", "print_stacktrace=1"}});
  if (!contains(output, "#0 ")) GTEST_SKIP() << "needs a kernel that it runs on: " << output;
  if (!contains(output, "faulty::")) GTEST_SKIP() << "needs llvm-symbolizer";

  const auto diagnosis = diagnose(output);

  EXPECT_EQ(first_line(diagnosis.message), report.message);
  EXPECT_THAT(diagnosis.message, Not(ContainsRegex("==[0-9]|pid=|0x[0-9a-f]{6}")));
  EXPECT_TRUE(diagnosis.fatal);
  EXPECT_EQ(diagnosis.signal, report.signal);
  EXPECT_THAT(diagnosis.frames,
              Contains(AllOf(IsIn(report.function), Field(&Frame::file, EndsWith("faulty.cpp")),
                             Field(&Frame::line, Gt(10))))
                  .Times(1));
}

std::vector<Report> reports() {
  std::vector<Report> all = {
      {"clang_msan", "uninitialised", "MemorySanitizer: use-of-uninitialized-value",
       "faulty::uninitialised()"},
      {"tsan", "race", "ThreadSanitizer: data race", "faulty::bump(void*)"},
  };
  for (const char* subject : {"asan", "clang_asan"}) {
    all.push_back({subject, "use_after_free", "AddressSanitizer: heap-use-after-free",
                   "faulty::use_after_free()"});
    all.push_back({subject, "leak", "LeakSanitizer: detected memory leaks", "faulty::leak()"});
  }
  all.push_back(
      {"asan", "null_write", "AddressSanitizer: SEGV", "faulty::null_write()", "SIGSEGV"});
  all.push_back({"ubsan", "overflow",
                 "UndefinedBehaviorSanitizer: signed integer overflow: 2147483647 + 1 cannot be "
                 "represented in type 'int'",
                 "faulty::overflow()"});
  return all;
}

INSTANTIATE_TEST_SUITE_P(Real, Sanitizer, ValuesIn(reports()), [](const auto& each) {
  return each.param.subject + "_" + each.param.mode;
});

TEST(SanitizerText, UndefinedBehaviorWithoutAStackGivesItsPlace) {
  SKIP_WITHOUT_SUBJECT("ubsan");
  const auto diagnosis = diagnose(errors_of({subject_path("ubsan"), "overflow"}));

  EXPECT_TRUE(diagnosis.fatal);
  EXPECT_THAT(diagnosis.frames, ElementsAre(Field(&Frame::file, "testing/faulty.cpp")));
}

TEST(SanitizerText, ReadsEveryFormOfFrame) {
  const auto diagnosis = diagnose(
      "==7==ERROR: AddressSanitizer: stack-overflow on address 0x7ffe10 (pc 0x55 bp 0x7f sp 0x7f "
      "T0)\n"
      "    #0 0x55d0 in a::f(int, char const*) const /my src/x/../f.cpp:12:3\n"
      "    #1 0x55d1 in operator/(A, B) (/bin/my app+0x11f4) (BuildId: 9c1e)\n"
      "    #2 0x55d2  (/lib/libc.so.6+0x2724a)\n"
      "    #3 g<(a) / (b)>() g2.cpp:7 (app+0x3008)\n"
      "    #4 <null> <null> (libstdc++.so.6+0xd44a2)\n"
      "    #5 0x55d5 in h() h.cpp\n"
      "    #6 0x0  (<unknown module>)\n"
      "\n"
      "    #0 0x55d6 in other_stack() /o.cpp:1\n");

  EXPECT_EQ(diagnosis.signal, "SIGSEGV");
  EXPECT_THAT(
      diagnosis.frames,
      ElementsAre(Frame{"a::f(int, char const*) const", "/my src/f.cpp", 12, ""},
                  Frame{"operator/(A, B)", "", 0, "my app"}, Frame{"", "", 0, "libc.so.6"},
                  Frame{"g<(a) / (b)>()", "g2.cpp", 7, "app"}, Frame{"", "", 0, "libstdc++.so.6"},
                  Frame{"h()", "h.cpp", 0, ""}, Frame{}));
}

TEST(SanitizerText, IsNotHiddenByAnEarlierErrorThatTheTestExpected) {
  EXPECT_TRUE(diagnose("expected\nStack trace:\n  #0 0x1 in f() /f.cpp:1\n"
                       "a.cpp:1:2: runtime error: division by zero\n")
                  .fatal);
}

TEST(CxxRuntime, NamesEachKindOfAbort) {
  const auto message_of = [](const char* mode) {
    const auto diagnosis = diagnose(errors_of({subject_path("faulty"), mode}));
    EXPECT_EQ(diagnosis.signal, "SIGABRT") << mode;
    EXPECT_FALSE(diagnosis.fatal) << mode;
    return diagnosis.message;
  };
  EXPECT_EQ(message_of("uncaught"), "uncaught std::out_of_range: no such row");
  EXPECT_EQ(message_of("assertion"), "Assertion `number < 0' failed");
  EXPECT_EQ(message_of("bad_free"), "free(): invalid pointer");
  EXPECT_EQ(message_of("smash"), "stack smashing detected");
}

TEST(CxxRuntime, FailedAssertionGivesItsPlace) {
  EXPECT_THAT(diagnose(errors_of({subject_path("faulty"), "assertion"})).frames,
              ElementsAre(AllOf(IsIn("void faulty::assertion()"),
                                Field(&Frame::file, EndsWith("testing/faulty.cpp")))));
}

TEST(PrintedBacktrace, InsideGoogleTestsTextGivesTheCauseAlone) {
  const auto diagnosis = diagnose(
      "[ RUN      ] Conv.Padded\nunknown file: Failure\n"
      "C++ exception with description \"conv differs\nworst element: 3\nStack trace:\n"
      "  #0 0x55d0c0 in oprt::check(oprt::Shape const&) /src/check.cpp:12\n"
      "  #1 0x55d0c8 in ?? (/lib/libc.so.6+0x123)\" thrown in the test body.\n");

  EXPECT_EQ(diagnosis.message, "conv differs\nworst element: 3");
  EXPECT_THAT(diagnosis.frames,
              ElementsAre(Frame{"oprt::check(oprt::Shape const&)", "/src/check.cpp", 12, ""},
                          Frame{"", "", 0, "libc.so.6"}));
}

TEST(PrintedBacktrace, LeavesEarlierOutputOutOfTheCause) {
  EXPECT_EQ(diagnose("loading\nbad shape\n  got 3\nStack trace:\n  #0 0x1 in f() /f.cpp:1").message,
            "bad shape\n  got 3");
}

TEST(PrintedBacktrace, OfAnUncaughtErrorKeepsItsFrames) {
  const auto diagnosis = diagnose(
      "terminate called after throwing an instance of 'oprt::Error'\n"
      "  what():  bad shape\nStack trace:\n  #0 0x1 in f() /f.cpp:1\n");

  EXPECT_EQ(diagnosis.message, "bad shape");
  EXPECT_EQ(diagnosis.signal, "SIGABRT");
  EXPECT_THAT(diagnosis.frames, ElementsAre(IsIn("f()")));
}

TEST(Python, GivesTheLastExceptionOfAChainInnermostFirst) {
  if (!find_program("python3", value_of(current_environment(), "PATH"))) {
    GTEST_SKIP() << "needs python3";
  }
  const TempDir folder;
  const std::string script = folder.path() / "t.py";
  write_file(script, "def f():\n  try: {}[1]\n  except KeyError: raise ValueError('bad')\nf()\n");

  const auto diagnosis = diagnose(errors_of({"python3", script}));

  EXPECT_EQ(diagnosis.message, "ValueError: bad");
  EXPECT_THAT(diagnosis.frames,
              ElementsAre(Frame{"f", script, 3, ""}, Frame{"<module>", script, 4, ""}));
}

TEST(TestOutput, ThatOnlyMentionsFaultsHoldsNone) {
  for (const char* text :
       {"", "\n", "[ RUN      ] AddressSanitizer.Works\n", "Stack trace:\nnone\n",
        "==1==WARNING: AddressSanitizer failed to allocate 0x10 bytes\n",
        "panic: runtime error: index out of range\n", "Traceback (most recent call last):"}) {
    EXPECT_FALSE(diagnose_test_output(text)) << text;
  }
}

TEST(TestOutput, CutAnywhereNeverGivesAnEmptyMessage) {
  for (const std::string_view text :
       {"==1==ERROR: LeakSanitizer: leaks\n\nDirect:\n    #0 0x1 in f() /f.c:1:2 (m+0x1)\n",
        "a.c:1:2: runtime error: bad\n0x1: note: here\n    #0 0x1 in f a.c:1\n",
        "  what():  x\nStack trace:\n  #0 0x1 in f() /f.cpp:1\n",
        "Traceback (most recent call last):\n  File \"a\", line 1, in f\nE: x\n"}) {
    for (std::size_t cut = 0; cut <= text.size(); ++cut) {
      EXPECT_NE(diagnose(text.substr(0, cut)).message, "");
      EXPECT_NE(diagnose(text.substr(cut)).message, "");
    }
  }
}

}  // namespace
}  // namespace assay::ci
