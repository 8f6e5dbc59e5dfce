// SPDX-License-Identifier: Apache-2.0
// Each write and each start of a process in a small run fails in turn.
#include <climits>
#include <cstring>

#include "tests/faults/faults.h"

namespace assay::test {
namespace {

struct CallFault {
  const char* kind;
  bool lasts;
  bool has_failing_test;
};

class FailingCalls : public Sandbox, public testing::WithParamInterface<CallFault> {
 protected:
  FailingCalls() {
    write_script("t/a", R"(touch "$OUTSIDE/ran/a"; echo kept > "$1/note.txt")");
    write_script("t/b", R"(touch "$OUTSIDE/ran/b"; echo words; exit $STATUS)");
    project(R"(build: {system: script, shell: 'touch "$OUTSIDE/ran/build" ${{ build.dir }}/made'}
suites:
  scripts: {kind: command, each: t/*, run: "${{ test.path }} ${{ test.tmp }}", artifacts: note.txt}
  unit: {kind: gtest, run: "${{ env.ZOO }} --gtest_filter=Plain.Pass*"}
)");
    commit();
    env["STATUS"] = GetParam().has_failing_test ? "1" : "0";
    env["CCACHE_DISABLE"] = "1";
  }

  fs::path state() const { return root() / ".assay"; }

  /// Gives the exit code, and how many calls were made.
  std::pair<int, int> run_failing(int from, int to) const {
    remove_tree(state());
    remove_tree(outside() / "ran");
    fs::create_directory(outside() / "ran");
    write_file(outside() / "counter", std::string(sizeof(int), '\0'));
    const Captured done =
        capture({.argv = {"timeout", "--signal=KILL", "60", "assay", "run", "-j", "1"},
                 .env = merged(env, {{"LD_PRELOAD", program_dir() / "subjects/libfailing_calls.so"},
                                     {"ASAN_OPTIONS", "verify_asan_link_order=0"},
                                     {"FAULT_KIND", GetParam().kind},
                                     {"FAULT_FROM", std::to_string(from)},
                                     {"FAULT_TO", std::to_string(to)},
                                     {"FAULT_COUNTER", outside() / "counter"}}),
                 .cwd = root()});
    EXPECT_THAT(done.status, testing::AnyOf(0, 1, 3)) << done.out << done.err;
    int calls = 0;
    std::memcpy(&calls, read_file(outside() / "counter").data(), sizeof calls);
    return {done.status, calls};
  }

  void expect_pass_is_earned(const Json& run, const Json& whole_counts) const {
    if (run.value("verdict", "") != "passed") return;
    EXPECT_FALSE(GetParam().has_failing_test);
    EXPECT_EQ(run["counts"], whole_counts);
    EXPECT_EQ(shell("ls ../ran"), "a\nb\nbuild");
  }
};

TEST_P(FailingCalls, LeaveASoundDatabaseAndNoFalsePass) {
  const auto [usual_status, calls] = run_failing(0, 0);
  ASSERT_EQ(usual_status, GetParam().has_failing_test ? 1 : 0);
  const Json counts = ask({"show"}).json["counts"];
  std::map<int, int> statuses;
  for (int call = 1; call <= calls; call += step_for(calls, 12)) {
    SCOPED_TRACE("call " + std::to_string(call));
    const int status = run_failing(call, GetParam().lasts ? INT_MAX : call).first;
    ++statuses[status];
    EXPECT_EQ(integrity_of(state()), "ok");
    const Answer shown = ask({"show"});
    EXPECT_NE(shown.status, 3) << shown.log;
    EXPECT_TRUE(status != 0 || shown.text("/verdict") == "passed");
    expect_pass_is_earned(shown.json, counts);
    if (const auto report = try_read_file(state() / "reports/latest/report.json"))
      expect_pass_is_earned(Json::parse(*report), counts);
    EXPECT_EQ(assay({"run"}).status, usual_status) << "the next run suffers from it";
  }
  if (!GetParam().has_failing_test) {
    EXPECT_EQ(statuses[1], 0) << "the project was blamed for the machine";
  }
  EXPECT_GT(statuses[3], 0) << "no call failed";
  std::cout << calls << " calls; exit codes: " << testing::PrintToString(statuses) << "\n";
}

INSTANTIATE_TEST_SUITE_P(
    Each, FailingCalls,
    testing::Values(CallFault{"write", false, false}, CallFault{"write", false, true},
                    CallFault{"write", true, false}, CallFault{"write", true, true},
                    CallFault{"spawn", false, false}, CallFault{"spawn", false, true},
                    CallFault{"spawn", true, false}, CallFault{"spawn", true, true}),
    [](const testing::TestParamInfo<CallFault>& info) {
      return std::string(info.param.kind) + (info.param.lasts ? "_for_good" : "_once") +
             (info.param.has_failing_test ? "_failing" : "_passing");
    });

}  // namespace
}  // namespace assay::test
