// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Paces = std::map<std::string, std::string>;

/// Its program prints the numbers in the file `times`, so nothing here depends on a clock. A line
/// has a name and then microseconds, `error`, `skip`, or `noisy` for 50 and 200 in turns.
class Benchmarks : public Sandbox {
 protected:
  Benchmarks() {
    write_script("bench", R"sh(
calls=$OUTSIDE/calls-$(pwd | cksum | tr -d ' ')
echo >>"$calls"
count=$(wc -l <"$calls")
[ ! -f crash ] || [ "$count" -lt 5 ] || kill -SEGV $$
printf 'warming up {\r\n{"benchmarks": ['
while read -r name time; do
  case $time in
    error) rest='"error_occurred": true, "error_message": "no disk"' ;;
    skip) rest='"skipped": true, "skip_message": "no GPU"' ;;
    noisy) rest="\"real_time\": $((50 + count % 2 * 150))" ;;
    *) rest="\"real_time\": $time" ;;
  esac
  printf '%s{"name": "%s", "time_unit": "us", %s}' "$comma" "$name" "$rest"
  comma=,
done <times
echo ']}')sh");
    suite("");
  }

  void suite(const std::string& keys, const std::string& rest = "") const {
    project(empty_build() + "suites:\n  speed: {kind: benchmark, run: ./bench" + keys + "}\n" +
            rest);
  }

  /// Commits the baseline as v1, and the candidate after it.
  void history(const std::string& before, const std::string& after) const {
    write("times", before);
    commit();
    shell("git tag -f v1");
    write("times", after);
    commit();
  }

  Answer against(Strings more = {}) const {
    more.insert(more.begin(), {"run", "--against", "v1"});
    return ask(more);
  }

  static Paces paces(const Answer& answer) {
    Paces all;
    for (const auto& timing : answer.json.at("timings"))
      all[timing.at("test")] += timing.at("pace").get<std::string>();
    return all;
  }
};

TEST_F(Benchmarks, AreTestsWithTimesAndClaimNoComparison) {
  write("times", "sort 2.5\ndisk error\ngpu skip\n");

  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.outcomes(),
              ElementsAre(Pair("disk", "failed"), Pair("gpu", "skipped"), Pair("sort", "passed")));
  EXPECT_EQ(run.result("sort")["nanoseconds"], 2500);
  EXPECT_EQ(run.failure("disk")["message"], "no disk");
  EXPECT_THAT(run.text("/not_checked"), HasSubstr("no baseline was given"));
  EXPECT_THAT(report("report.html"), HasSubstr("2.5 us"));
  EXPECT_EQ(assay({"repro", run.failure("disk")["id"]}).status, 1);
}

TEST_F(Benchmarks, ThatGiveNoResultsFail) {
  project(R"(suites:
  cut: {kind: benchmark, shell: 'echo; echo "{\"benchmarks\": [{"'}
  empty: {kind: benchmark, shell: 'echo "{\"benchmarks\": []}"'}
  stale: {kind: benchmark, run: "true", results: {json: old.json}}
  written: {kind: benchmark, shell: ./bench >new.json, results: {json: new.json}}
)");
  write("times", "sort 1\n");
  shell("./bench >old.json");

  const Answer run = ask({"run"});

  EXPECT_THAT(run.failure("cut")["message"], HasSubstr("stdout:2: the JSON is cut short"));
  EXPECT_EQ(run.failure("empty")["message"], "its results name no benchmark");
  EXPECT_THAT(run.failure("stale")["message"], HasSubstr("old.json: it was not written"));
  EXPECT_EQ(run.result("sort")["outcome"], "passed");
}

TEST_F(Benchmarks, ThatSlowDownFailTheRunInEveryReport) {
  history("<b>@sort 100\nsame 100\nquick 100\n", "<b>@sort 120\nsame 105\nquick 50\n");

  const Answer run = against();

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(paces(run), (Paces{{"<b>@sort", "slower"}, {"same", "within"}, {"quick", "faster"}}));
  EXPECT_NEAR(run.json["timings"][0]["low"], 1.2, 1e-9);
  EXPECT_EQ(run.text("/against/commit"), shell("git rev-parse v1"));
  EXPECT_EQ(run.text("/vote/suggested"), "-1");
  EXPECT_EQ(run.text("/vote/reason"), "1 benchmark slower than v1");
  const std::string line = "speed/<b>@sort: slower: 1.200x (1.200 to 1.200), 100 us to 120 us";
  EXPECT_THAT(assay({"show"}).out, HasSubstr(line));
  EXPECT_THAT(unwrapped(report("vote.txt")), HasSubstr(line));
  EXPECT_THAT(report("summary.md"), AllOf(HasSubstr("`speed/<b>@sort"), HasSubstr("1.200")));
  EXPECT_THAT(report("junit.xml"), HasSubstr("<failure type=\"slower\""));
  EXPECT_THAT(report("report.html"), AllOf(HasSubstr("speed/&lt;b&gt;@sort"), HasSubstr("1.200x"),
                                           HasSubstr("1 slower"), Not(HasSubstr("<b>@sort"))));
}

TEST_F(Benchmarks, FollowTheProjectsThreshold) {
  suite(", threshold: 25%");
  history("sort 100\n", "sort 120\n");

  const Answer run = against();

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.text("/vote/suggested"), "+1");
  EXPECT_THAT(run.text("/reason"), HasSubstr("against v1: 1 within the threshold"));
}

TEST_F(Benchmarks, AreExcusedByQuarantineAndExperimentalCells) {
  suite(", quarantine: {test: sort, reason: known}");
  history("sort 100\n", "sort 200\n");
  EXPECT_EQ(against().status, 0);
  EXPECT_THAT(report("summary.txt"), HasSubstr("slower, in quarantine"));

  suite(", when: {gpu: on}", "matrix: {gpu: [off, on]}\nrelease: {experimental: {gpu: on}}\n");
  EXPECT_EQ(against().text("/vote/suggested"), "-0");
}

TEST_F(Benchmarks, ThatCannotBeDecidedAreNamedAndNeverPassed) {
  suite(", rounds: 20");
  history("same 1\nwild 100\nold 1\nbroken error\nzero 0\n",
          "same 1\nwild noisy\nnew 1\nbroken 1\nzero 0\n");

  const Answer run = against();

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(paces(run), (Paces{{"same", "within"},
                               {"wild", "undecided"},
                               {"old", "only_in_baseline"},
                               {"new", "only_in_candidate"},
                               {"broken", "not_compared"},
                               {"zero", "not_compared"}}));
  EXPECT_THAT(
      unwrapped(report("vote.txt")),
      AllOf(HasSubstr("after 20 rounds the interval is too wide to decide"),
            HasSubstr("it failed in the baseline: no disk"), HasSubstr("old of suite speed")));
  EXPECT_EQ(against({"--strict"}).status, 3);
  const Answer alone = against({"--test", "wild"});
  EXPECT_EQ(paces(alone), (Paces{{"wild", "undecided"}}));
  EXPECT_EQ(alone.text("/reason"), "no benchmark was decided against v1");
}

TEST_F(Benchmarks, ThatCrashDuringTheRoundsFailTheRun) {
  history("sort 1\n", "sort 1\n");
  write("crash", "");

  const Answer run = against();

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.text("/failures/0/signal"), "SIGSEGV");
  EXPECT_EQ(paces(run), (Paces{{"sort", "not_compared"}}));
}

TEST_F(Benchmarks, ArePairedByProgram) {
  project("suites:\n  speed: {kind: benchmark, each: 'bench*'}\n");
  shell("cp bench bench_old");
  history("sort 1\n", "sort 2\n");
  shell("mv bench_old bench_new");

  EXPECT_EQ(paces(against()), (Paces{{"bench/sort", "slower"},
                                     {"bench_new/sort", "only_in_candidate"},
                                     {"bench_old", "only_in_baseline"}}));
}

TEST_F(Benchmarks, AreNotComparedWithoutASuiteACommitOrABuild) {
  suite("", "  unit: {kind: command, run: 'true'}\n");
  write("CMakeLists.txt", "message(FATAL_ERROR \"too old\")\n");
  history("sort 1\n", "sort 1\n");
  empty_build();

  const Answer no_suite = against({"--suite", "unit"});
  EXPECT_EQ(no_suite.status, 2);
  EXPECT_THAT(no_suite.text("/error/cause"), HasSubstr("no benchmark suite is selected"));
  const Answer no_commit = ask({"run", "--against", "v2"});
  EXPECT_EQ(no_commit.status, 2);
  EXPECT_EQ(no_commit.text("/error/cause"), "--against v2: the repository has no such commit");
  const Answer no_build = against();
  EXPECT_EQ(no_build.status, 3);
  EXPECT_THAT(no_build.text("/error/cause"), HasSubstr("build default fails at that commit"));
}

TEST_F(Benchmarks, KeepTheirTimingsThroughResumeExportAndMerge) {
  suite("", "  other: {kind: benchmark, run: ./bench}\n");
  history("sort 100\n", "sort 130\n");
  const Answer first = against({"--suite", "speed", "--seed", "1", "--export", "../a.assay"});
  EXPECT_EQ(ask({"run", "--resume"}).json["timings"], first.json["timings"]);
  ask({"run", "--suite", "other", "--seed", "1", "--export", "../b.assay"});

  const Answer merged = ask({"merge", "../a.assay", "../b.assay", "--state-dir", "../merged"});

  EXPECT_EQ(merged.text("/reason"), "1 benchmark slower than v1");
  EXPECT_THAT(merged.json["timings"].get<std::vector<Json>>(),
              testing::Contains(first.json["timings"][0]));
  EXPECT_THAT(merged.text("/not_checked"), HasSubstr("its part of the run made no comparison"));
}

TEST_F(Benchmarks, OfGoogleBenchmarkItselfTakeTurnsOneByOne) {
  if (!fs::exists("/usr/include/benchmark/benchmark.h")) GTEST_SKIP() << "needs libbenchmark-dev";
  write("main.cpp", R"cpp(#include <benchmark/benchmark.h>
#include <cstdio>
#include <cstdlib>
                          const double seconds =
#include "times"
                              ;
                          template <typename T>
                          void chosen(benchmark::State& state) {
                            for (auto _ : state) state.SetIterationTime(state.range(0) == 1 ? seconds : 1);
                            std::puts("output in the middle of the JSON");
                            if (const char* filter = std::getenv("BENCHMARK_FILTER")) {
                              FILE* log = std::fopen(std::getenv("LOG"), "a");
                              std::fprintf(log, "%s %ld\n", filter, state.range(0));
                              std::fclose(log);
                            }
                          }
                          BENCHMARK(chosen<int* [2]>)->Arg(1)->Arg(2)->UseManualTime()->Iterations(1)->Repetitions(2);
                          BENCHMARK_MAIN();
  )cpp");
  project(R"(build:
  system: script
  run: c++ ${{ source.dir }}/main.cpp -o ${{ build.dir }}/real -lbenchmark
suites:
  speed: {kind: benchmark, run: "${{ build.dir }}/real"}
)");
  history("1\n", "1.2\n");
  env["LOG"] = outside() / "log";
  env["BENCHMARK_FILTER"] = "inherited";

  const Answer run = against();

  EXPECT_EQ(paces(run),
            (Paces{{"chosen<int* [2]>/1/iterations:1/repeats:2/manual_time", "slower"},
                   {"chosen<int* [2]>/2/iterations:1/repeats:2/manual_time", "within"}}))
      << run.log;
  EXPECT_EQ(shell("sort -u \"$LOG\" | wc -l"), "2");
}

TEST_F(Benchmarks, GetEnoughRoundsForTheirNumber) {
  std::string steady;
  for (int i = 0; i < 30; ++i) steady += std::to_string(i) + " 100\n";
  suite(", rounds: 10");
  history(steady + "sort 100\n", steady + "sort 1000\n");

  EXPECT_EQ(paces(against())["sort"], "slower");
}

TEST_F(Benchmarks, AreNotComparedWithThemselves) {
  project("suites:\n  speed: {kind: benchmark, run: ['" + (root() / "bench").native() + "']}\n");
  history("sort 100\n", "sort 1000\n");

  const Answer run = against();

  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.json.dump() + run.log, HasSubstr("both sides"));
}

}  // namespace
}  // namespace assay::test
