// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/trace/testing/supervised.h"

namespace assay::ci {
namespace {

using namespace testing;

struct Case {
  std::string mode;
  std::string signal;
  std::string function;
  std::optional<int> exit_code;
};

class Crash : public Traced, public WithParamInterface<Case> {};

TEST_P(Crash, GivesTheFirstSignalAndItsStack) {
  const Ending ending = run({subject_path("crasher"), GetParam().mode});

  EXPECT_EQ(ending.kind, Kind::crashed);
  EXPECT_EQ(ending.signal, GetParam().signal);
  EXPECT_EQ(ending.exit_code, GetParam().exit_code);
  const auto is_culprit = IsIn("crasher::" + GetParam().function + "()");
  ASSERT_THAT(ending.frames, AllOf(Contains(is_culprit), SizeIs(Le(256))));
  if (ending.signal == "SIGSEGV") {
    EXPECT_THAT(ending.frames[0], is_culprit);
  }
}

const std::vector<Case>& cases() {
  static const std::vector<Case> all = {
      {"segv_on_worker", "SIGSEGV", "store"},
      {"null_call", "SIGSEGV", "null_call"},
      {"overflow", "SIGSEGV", "overflow"},
      {"overflow_on_worker", "SIGSEGV", "overflow"},
      {"abort", "SIGABRT", "give_up"},
      {"uncaught", "SIGABRT", "uncaught"},
      {"handler_exits", "SIGSEGV", "store", 255},
      {"handler_exits_on_worker", "SIGSEGV", "store", 255},
      {"handler_exits_after_null_call", "SIGSEGV", "null_call", 255},
      {"handler_exits_after_overflow", "SIGSEGV", "overflow", 255},
      {"handler_aborts", "SIGSEGV", "store"},
      {"handler_raises", "SIGSEGV", "store"},
      {"recover_and_abort", "SIGABRT", "give_up"},
      {"main_thread_leaves", "SIGSEGV", "store"},
      {"execute_on_worker", "SIGSEGV", "store"},
  };
  return all;
}

INSTANTIATE_TEST_SUITE_P(Real, Crash, ValuesIn(cases()),
                         [](const auto& each) { return each.param.mode; });

class DebugInformation : public Traced, public WithParamInterface<std::string> {};

TEST_P(DebugInformation, GivesFilesLinesAndInlinedCalls) {
  SKIP_WITHOUT_SUBJECT(GetParam());
  const Frames frames = run({subject_path(GetParam()), "segv"}).frames;

  ASSERT_THAT(frames, SizeIs(Ge(3)));
  EXPECT_THAT(frames[0].function, HasSubstr("store"));
  EXPECT_THAT(frames[1], IsIn("crasher::segv()"));
  EXPECT_EQ(frames[0].module, GetParam());
  const auto source_of = [](const Frame& frame) {
    EXPECT_THAT(frame.file, AllOf(StartsWith("/"), Not(HasSubstr("/../"))));
    const std::string text = read_file(frame.file);
    return std::string(trim(split_lines(text).at(static_cast<std::size_t>(frame.line) - 1)));
  };
  EXPECT_EQ(source_of(frames[0]), "*nowhere = 1;");
  EXPECT_EQ(source_of(frames[1]), "store();");
}

INSTANTIATE_TEST_SUITE_P(Real, DebugInformation, Values("crasher", "crasher_g1", "crasher_clang"),
                         [](const auto& each) { return each.param; });

TEST_F(Traced, ProgramWithoutDebugInformationGivesNames) {
  EXPECT_THAT(run({subject_path("crasher_bare"), "segv"}).frames,
              Contains(Frame{"crasher::segv()", "", 0, "crasher_bare"}));
}

TEST_F(Traced, ProgramThatIsDeletedAfterItsCrashIsStillNamed) {
  const TempDir folder;
  const auto ending = run(script("cd " + shell_quote(folder.path().native()) +
                                 "; cp \"$0\" a; ./a segv; code=$?; rm a; exit $code"));

  EXPECT_EQ(ending.kind, Kind::crashed);
  EXPECT_THAT(ending.frames, Contains(IsIn("crasher::store()")));
}

TEST_F(Traced, RecoveryIsNoCrash) {
  for (const char* mode : {"jump_back", "unprotect"}) {
    const Ending ending = run({subject_path("crasher"), mode});

    EXPECT_EQ(ending.kind, Kind::exited) << mode;
    EXPECT_EQ(ending.exit_code, 1);
    EXPECT_THAT(ending.frames, IsEmpty());
  }
}

TEST_F(Traced, WrapperThatPassesACrashOnHasCrashed) {
  for (const char* text :
       {R"("$0" segv; exit $?)", R"(("$0" segv; exit $?); exit $?)", R"("$0" segv; kill -SEGV $$)",
        R"("$0" handler_exits; exit $?)", R"("$0" abort; "$0" segv; exit $?)"}) {
    const Ending ending = run(script(text));

    EXPECT_EQ(ending.kind, Kind::crashed) << text;
    EXPECT_EQ(ending.signal, "SIGSEGV") << text;
    EXPECT_THAT(ending.frames, Contains(IsIn("crasher::store()"))) << text;
  }
}

TEST_F(Traced, WrapperThatFailsInItsOwnWayHasTheCrashAsEvidence) {
  const Ending ending = run(script(R"("$0" segv || exit 2)"));

  EXPECT_EQ(ending.kind, Kind::exited);
  EXPECT_EQ(ending.signal, "SIGSEGV");
  EXPECT_THAT(ending.frames, Contains(IsIn("crasher::store()")));
}

TEST_F(Traced, WrapperThatGoesOnHasNotCrashed) {
  for (const char* text : {R"("$0" segv; exit 0)", R"("$0" segv; /bin/true; exit 1)", "exit 139"}) {
    const Ending ending = run(script(text));

    EXPECT_EQ(ending.kind, Kind::exited) << text;
    EXPECT_EQ(ending.signal, "") << text;
  }
}

class DeathTestStyle : public Traced, public WithParamInterface<std::string> {
 protected:
  Ending run_with(const std::string& test) {
    return run({subject_path("gtest_subject"), "--gtest_death_test_style=" + GetParam(),
                "--gtest_filter=ADeathTest.*:Then." + test});
  }
};

TEST_P(DeathTestStyle, KeepsTheOutcomeAndLeavesNoFrames) {
  for (const auto& [test, code] : {std::pair{"None", 0}, {"Fails", 1}, {"Exits", 0}}) {
    const Ending ending = run_with(test);

    EXPECT_EQ(ending.kind, Kind::exited) << test;
    EXPECT_EQ(ending.exit_code, code) << test;
    EXPECT_THAT(ending.frames, IsEmpty()) << test;
  }
}

TEST_P(DeathTestStyle, IsNotBlamedForALaterCrash) {
  EXPECT_THAT(run_with("Aborts").frames, AllOf(Contains(IsIn("subject::real_crash()")),
                                               Not(Contains(IsIn("subject::expected_death()")))));
}

INSTANTIATE_TEST_SUITE_P(Real, DeathTestStyle, Values("fast", "threadsafe"));

class LeakChecker : public Traced, public WithParamInterface<std::string> {};

TEST_P(LeakChecker, StillWorks) {
  SKIP_WITHOUT_SUBJECT(GetParam());
  const std::string program = subject_path(GetParam());
  if (run({program, "clean"}, false).exit_code != 0)
    GTEST_SKIP() << "needs a kernel that it runs on";

  EXPECT_EQ(run({program, "clean"}).exit_code, 0);
  EXPECT_EQ(run({"sh", "-c", R"("$0" clean; exit $?)", program}).exit_code, 0);
  EXPECT_THAT(run({program, "leak"}).detail, HasSubstr("LeakSanitizer"));
  EXPECT_THAT(recorder.output, HasSubstr("detected memory leaks"));
}

INSTANTIATE_TEST_SUITE_P(Real, LeakChecker,
                         Values("asan", "stripped_static_asan", "lsan", "clang_asan"),
                         [](const auto& each) { return each.param; });

TEST_F(Traced, ThreadSanitizerWorksUnderTheTracer) {
  SKIP_WITHOUT_SUBJECT("tsan");
  const std::string program = subject_path("tsan");
  if (run({program, "clean"}, false).exit_code != 0)
    GTEST_SKIP() << "needs a kernel that it runs on";

  EXPECT_EQ(run({program, "clean"}).exit_code, 0);
  EXPECT_EQ(run({program, "race"}).exit_code, 66);
  EXPECT_THAT(run({program, "null_write"}).frames, Contains(IsIn("faulty::null_write()")));
}

TEST_F(Supervised, CrashWithTracingOffHasASignalAndSaysWhyItHasNoFrames) {
  const Ending ending = run({subject_path("crasher"), "segv"}, false);

  EXPECT_EQ(ending.kind, Kind::crashed);
  EXPECT_EQ(ending.signal, "SIGSEGV");
  EXPECT_EQ(ending.detail, "no frames: tracing is off");
}

TEST_F(Supervised, UnderAnotherTracerFallsBackToTheExitStatus) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a program with a leak checker is not traced, so this would start itself forever";
#endif
  if (!is_traced()) {
    const std::string self = fs::read_symlink("/proc/self/exe");
    EXPECT_EQ(run({self, "--gtest_filter=*.UnderAnotherTracer*"}).exit_code, 0) << recorder.output;
    EXPECT_THAT(recorder.output, HasSubstr("1 test."));
    return;
  }
  const Ending crash = run({subject_path("crasher"), "segv"});
  EXPECT_EQ(crash.signal, "SIGSEGV");
  EXPECT_THAT(crash.detail, HasSubstr("tracing was refused"));
  const Ending hang = run({subject_path("crasher"), "hang"});
  EXPECT_EQ(hang.kind, Kind::timed_out);
  EXPECT_THAT(hang.detail, HasSubstr("tracing was refused"));
}

}  // namespace
}  // namespace assay::ci
