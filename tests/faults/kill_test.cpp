// SPDX-License-Identifier: Apache-2.0
#include <fcntl.h>

#include <csignal>
#include <random>
#include <thread>

#include "support/regex.h"
#include "support/units.h"
#include "tests/faults/faults.h"

namespace assay::test {
namespace {

class Killed : public Sandbox {
 protected:
  Killed() {
    for (int i = 0; i < 30; ++i) write_script("t/" + std::to_string(i), i < 5 ? "true" : "false");
    project("build: {system: script, run: 'true'}\nsuites:\n  all: {kind: command, each: t/*}\n");
    commit();
  }

  /// Gives the tests whose failure it had shown.
  Strings run_for(Duration time, const std::string& seed) const {
    const fs::path log = outside() / "log";
    const Fd file(open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const pid_t child = spawn(command({"run", "--seed", seed}), {.err = file.get()});
    std::this_thread::sleep_for(time);
    kill(child, SIGKILL);
    wait_for(child);
    static const Regex failed(R"(Failed all/(\d+))");
    Strings shown;
    const std::string text = read_file(log);
    for (const auto line : split_lines(text)) {
      if (const auto match = failed.first(line)) shown.emplace_back((*match)[1]);
    }
    return shown;
  }

  /// Gives whether the run was stored, and cut short.
  bool expect_kept(const Strings& shown, const std::string& seed) const {
    const Answer stored = ask({"show"});
    EXPECT_NE(stored.status, 3) << stored.log;
    EXPECT_EQ(integrity_of(root() / ".assay"), "ok");
    if (stored.text("/seed") != seed) {
      EXPECT_THAT(shown, IsEmpty());
      return false;
    }
    EXPECT_NE(stored.text("/verdict"), "passed");
    auto outcomes = stored.outcomes();
    for (const auto& test : shown) EXPECT_EQ(outcomes[test], "failed") << test;
    return stored.text("/counts/not_run") != "0";
  }
};

TEST_F(Killed, AtAnyMomentARunKeepsWhatItReportedAndCanBeResumed) {
  const auto started = Clock::now();
  ASSERT_EQ(assay({"run"}).status, 1);
  const Duration whole = since(started);
  std::mt19937 random(testing::UnitTest::GetInstance()->random_seed());
  int cut_short = 0;
  std::size_t reported = 0;
  // Each kill falls at a random point of its own part of the run's time.
  constexpr int kills = 200;
  for (int part = 0; part < kills; part += step_for(kills, 20)) {
    if (random() % 3 == 0) remove_tree(root() / ".assay");
    const Duration time = whole * ((part * 1000UL) + (random() % 1000)) / (kills * 1000);
    SCOPED_TRACE("killed after " + format_duration(time));
    const Strings shown = run_for(time, std::to_string(part));
    reported += shown.size();
    if (!expect_kept(shown, std::to_string(part))) continue;
    ++cut_short;
    const Answer resumed = ask({"run", "--resume"});
    EXPECT_EQ(resumed.text("/counts/passed") + " " + resumed.text("/counts/failed"), "5 25");
  }
  EXPECT_GT(cut_short, 0) << "no kill fell inside a run";
  EXPECT_GT(reported, 0U) << "no result was seen on the screen";
  std::cout << cut_short << " runs were cut short; " << reported << " results had been shown\n";
}

}  // namespace
}  // namespace assay::test
