// SPDX-License-Identifier: Apache-2.0
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "cli/bench/operators.h"
#include "cli/bench/timing.h"
#include "cli/command.h"
#include "core/text.h"
#include "oprt/profiler.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Bench : public BackendTest {
 protected:
  ~Bench() override { std::filesystem::remove(path); }

  int run(const std::string& cases, std::vector<std::string> words = {}) {
    std::ofstream(path) << cases;
    words.insert(words.begin(), {"bench", "--shapes", path, "--warmup", "1", "--runs", "3"});
    out.str("");
    return cli::run_command(words, out, out);
  }

  std::string path = concat(testing::TempDir(), "oprt-shapes-", getpid());
  std::ostringstream out;
};

TEST_F(Bench, TimesEveryDefaultOperatorBothWays) {
  std::string small;
  std::set<std::string> names;
  for (const cli::BenchCase& c : cli::parse_cases(cli::default_cases(), "")) {
    if (names.insert(c.op).second) small += concat(c.op, c.op == "rnn" ? " 2,2,3\n" : " 2,3,5,5\n");
  }
  ASSERT_EQ(run(small, {"--json"}), 0) << out.str();
  const auto benchmarks = nlohmann::json::parse(out.str())["benchmarks"];
  ASSERT_EQ(benchmarks.size(), 2 * names.size());
  EXPECT_EQ(benchmarks[1]["name"], "fully_connected/2x3x5x5/backward");
  EXPECT_EQ(benchmarks[1]["iterations"], 3);
  EXPECT_GE(benchmarks[1]["peak_bytes"], 64 * 75 * 4);  // The gradient of the weight.
  EXPECT_TRUE(std::ranges::all_of(benchmarks, [](const auto& one) {
    return one["real_time"] > 0 && one["real_time"] <= one["p90"] && one["p90"] <= one["p99"];
  }));
}

TEST_F(Bench, PrintsMarkdownForTheNamedOperatorsAlone) {
  ASSERT_EQ(run("relu 4\nadd 4", {"add", "--dtype", "float64", "--backend", "reference"}), 0);
  EXPECT_TRUE(contains(out.str(), {"backend reference", "dtype float64", "| add/4/forward | "}));
  EXPECT_FALSE(contains(out.str(), {"relu"}));
}

TEST_F(Bench, UsesTheProfilerOrSaysThatThereIsNone) {
  EXPECT_EQ(run("relu 4", {"--timer", "profiler"}), has_profiler() ? 0 : 2);
  EXPECT_TRUE(contains(out.str(), {has_profiler() ? "timer profiler" : "USE_PROFILER"}));
}

TEST_F(Bench, ReadsAFileAsPeopleSaveIt) {
  const auto cases =
      cli::parse_cases("# Mine\r\n\r\n Fully_Connected (2, 3) Flatten=false \r\nsoftmax\t2x3", "f");
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].name(), "fully_connected/2x3/flatten:0");
  EXPECT_EQ(cases[1].name(), "softmax/2x3");
  EXPECT_EQ(run(std::string("\xFF\xFEr\0e\0l\0u\0 \0"
                            "4\0\r\0\n\0",
                            18)),
            0)
      << out.str();
}

TEST_F(Bench, NamesTheLineOfABadCase) {
  for (const auto& [line, cause] : {std::pair{"relu 2,b", "'b' is not a whole number"},
                                    {"relu", "relu needs a shape"},
                                    {"reloo 2", "unknown operator 'reloo'"},
                                    {"lrn 2,2,2 sise=3", "this operator has size"},
                                    {"batch_norm 2", "no axis 1"},
                                    {"col2im 2", "spatial"},
                                    {"rnn 2,2,2 hidden=-1", "hidden"}}) {
    EXPECT_EQ(run(concat("add 1\n", line)), 2);
    EXPECT_TRUE(contains(out.str(), {path + ":2: ", cause}));
  }
}

TEST_F(Bench, RefusesBadOptions) {
  for (const char* option : {"--runs=0", "--threads=1.5", "--timer=sun", "--dtype=int8", "lrn"}) {
    EXPECT_EQ(run("add 1", {option}), 2) << option;
  }
}

TEST(Percentile, IsTheNearestRank) {
  std::vector<cli::Microseconds> times;
  for (int i = 1; i <= 20; ++i) times.emplace_back(i);
  EXPECT_EQ(cli::percentile(times, 90).count(), 18);
  EXPECT_EQ(cli::percentile(times, 99).count(), 20);
}

}  // namespace
}  // namespace oprt::test
