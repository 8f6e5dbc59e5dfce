// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <csignal>

#include "ci/runner/trace/testing/supervised.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

using namespace testing;

std::size_t count_in(std::string_view text, std::string_view part) {
  return (text.size() - replace_all(text, part, "").size()) / part.size();
}

TEST_F(Supervised, PassesArgumentsEnvironmentAndFolderAndMergesOutput) {
  const TempDir folder;
  Command command = command_of({"sh", "-c", R"(echo "$0|$A"; pwd >&2; exit 5)", "a b"});
  command.env["A"] = std::string(100'000, 'x');
  command.cwd = folder.path();

  const Ending ending = supervisor.run(command, true, recorder, {});

  EXPECT_EQ(ending.kind, Kind::exited);
  EXPECT_EQ(ending.exit_code, 5);
  EXPECT_EQ(ending.leaked, 0);
  EXPECT_EQ(recorder.output, "a b|" + command.env["A"] + "\n" + folder.path().native() + "\n");
}

TEST_F(Supervised, ProgramStartsCleanEvenAfterACrash) {
  run({subject_path("crasher"), "segv"});
  run(
      script("ls /proc/$$/fd; readlink /proc/$$/fd/0; ulimit -c;"
             "[ $(cut -d' ' -f6 /proc/$$/stat) = $$ ] && echo leader"));
  run({"grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"});

  EXPECT_EQ(
      recorder.output,
      "0\n1\n2\n/dev/null\n0\nleader\nSigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
}

TEST_F(Supervised, SaysWhyAProgramDidNotStart) {
  const auto detail_of = [this](const Command& command) {
    const Ending ending = supervisor.run(command, true, recorder, {});
    EXPECT_EQ(ending.kind, Kind::not_started);
    return ending.detail;
  };
  EXPECT_EQ(detail_of(command_of({"no-such"})), "cannot start no-such: No such file or directory");
  EXPECT_EQ(detail_of(command_of({"/dev/null"})), "cannot start /dev/null: Permission denied");
  EXPECT_EQ(detail_of({.argv = {"/bin/true"}, .cwd = "/no/such"}),
            "cannot start /bin/true: cannot enter /no/such: No such file or directory");
  EXPECT_EQ(detail_of({}), "cannot start an empty command");
  EXPECT_EQ(run(script("exit 127")).kind, Kind::exited);
}

TEST_F(Supervised, SaysWhatIsWrongWithAScriptThatDidNotStart) {
  const TempDir folder;
  const auto detail_of = [&](const std::string& text, fs::perms mode = fs::perms::owner_all) {
    write_file(folder.path() / "script", text);
    fs::permissions(folder.path() / "script", mode);
    return supervisor.run({.argv = {"./script"}, .cwd = folder.path()}, true, recorder, {}).detail;
  };
  EXPECT_THAT(detail_of("#!/bin/sh\r\nexit 0\r\n"), HasSubstr("carriage return"));
  EXPECT_THAT(detail_of("\xEF\xBB\xBF#!/bin/sh\n"), HasSubstr("byte order mark"));
  EXPECT_THAT(detail_of("exit 0\n"), HasSubstr("a first line such as"));
  EXPECT_THAT(detail_of("#! /no/such\n"), HasSubstr("names: /no/such)"));
  EXPECT_THAT(detail_of("\177ELF"), HasSubstr("another system"));
  EXPECT_THAT(detail_of("#!/bin/sh\n", fs::perms::owner_read), HasSubstr("chmod +x"));
}

TEST_F(Supervised, DeadlineThatIsMissedByAHairDoesNotReachTheNextProgram) {
  for (int count = 0; count < 5; ++count) {
    recorder.limit = Clock::time_point::min();
    run({"true"});
    recorder.limit = Clock::time_point::max();
    EXPECT_EQ(run({"true"}).exit_code, 0);
  }
}

TEST(Launcher, MayWrapAssayTraceInPipes) {
  Supervisor supervisor(command_of({"sh", "-c", R"(cat | "$0" | cat)", tracer_command().argv[0]}));
  Recorder recorder;

  EXPECT_EQ(supervisor.run(command_of({"false"}), true, recorder, {}).exit_code, 1);
}

TEST(Launcher, ThatFailsIsAWorkErrorWithItsWords) {
  const auto start = [](const char* text) { const Supervisor unused(command_of(script(text))); };

  EXPECT_THAT([&] { start("printf 'no %s' image >&2"); },
              ThrowsMessage<WorkError>(HasSubstr("no image")));
  EXPECT_THAT([&] { start("echo Welcome to the cluster"); },
              ThrowsMessage<WorkError>(HasSubstr("garbled")));
}

class Events : public Supervised {
 protected:
  void SetUp() override {
    if (supervisor.event_port() == 0) GTEST_SKIP() << "needs a loopback device";
  }

  Ending run_tests(const std::string& filter) {
    return run({subject_path("gtest_subject"), "--gtest_filter=" + filter,
                "--gtest_death_test_style=threadsafe",
                "--gtest_stream_result_to=127.0.0.1:" + std::to_string(supervisor.event_port())});
  }
};

TEST_F(Events, AllArriveAndNeverBeforeTheOutputThatPrecededThem) {
  std::size_t deliveries = 0;
  recorder.on_delivery = [&] {
    ++deliveries;
    // GoogleTest prints a test's start before it sends it.
    const std::string_view sent = recorder.events[0];
    const auto whole = sent.substr(0, sent.rfind('\n') + 1);
    const auto at = whole.rfind("event=TestStart&name=");
    if (at == std::string_view::npos) return;
    const std::string name(first_line(whole.substr(whole.find("name=", at) + 5)));
    EXPECT_NE(recorder.output.rfind("RUN      ] Many." + name + "\n"), std::string::npos);
  };

  EXPECT_EQ(run_tests("Many.*").exit_code, 0);
  EXPECT_EQ(count_in(recorder.events[0], "event=TestEnd&passed=1"), 10'000);
  EXPECT_LT(deliveries, 10'000);
}

TEST_F(Events, SentJustBeforeACrashArrive) {
  EXPECT_EQ(run_tests("Then.Aborts").kind, Kind::crashed);
  EXPECT_THAT(recorder.events[0], EndsWith("event=TestStart&name=Aborts\n"));
}

TEST_F(Events, ConnectionsCountFromZeroInEachAttempt) {
  for (int attempt = 0; attempt < 2; ++attempt) {
    recorder.events.clear();

    EXPECT_EQ(run_tests("ADeathTest.*").exit_code, 0);
    EXPECT_THAT(recorder.events, ElementsAre(Pair(0, EndsWith("event=TestProgramEnd&passed=1\n")),
                                             Pair(1, StartsWith("gtest_streaming_protocol"))));
  }
}

TEST_F(Events, ArriveWhileTheProgramIsSilent) {
  recorder.on_delivery = [this] {
    if (recorder.events[0] == "a\nb\n") stop.request_stop();
  };

  EXPECT_EQ(run({"bash", "-c", "exec >/dev/tcp/127.0.0.1/$0; echo a; echo b; sleep 60",
                 std::to_string(supervisor.event_port())})
                .kind,
            Kind::interrupted);
}

}  // namespace
}  // namespace assay::ci
