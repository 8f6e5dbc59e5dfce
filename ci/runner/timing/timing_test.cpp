// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "ci/runner/timing/ratio.h"
#include "ci/runner/timing/rounds.h"

namespace assay::ci {
namespace {

using Stopwatch = std::function<Lap(Side, const std::string&)>;

std::vector<Timing> compare(const std::vector<std::string>& names, const Stopwatch& run,
                            double threshold = 0.1, std::uint64_t seed = 1) {
  std::vector<Pairing> pairings = {{.run = run, .most_rounds = 80}};
  for (const auto& name : names)
    pairings[0].timings.push_back({.test = name, .threshold = threshold});
  run_rounds(pairings, seed, [](int /*round*/, std::size_t /*open*/) {});
  return pairings[0].timings;
}

Lap lap_of(const std::string& name, double nanoseconds) {
  return {.nanoseconds = {{name, nanoseconds}}};
}

TEST(EstimateRatio, AgreesWithTheTablesOfTheSignedRankTest) {
  // The 55 averages of powers of two are distinct. For 10 samples at 5%, the tables give the 9th
  // from each end.
  std::vector<double> ratios(10);
  for (unsigned power = 0; power < 10; ++power) ratios[power] = std::exp((1U << power) / 1000.0);

  const RatioEstimate estimate = estimate_ratio(ratios, 0.05);

  EXPECT_NEAR(std::log(estimate.low) * 1000, (4 + 8) / 2.0, 1e-6);
  EXPECT_NEAR(std::log(estimate.high) * 1000, (2 + 512) / 2.0, 1e-6);
  EXPECT_NEAR(std::log(estimate.ratio) * 1000, (64 + 64) / 2.0, 1e-6);
}

TEST(EstimateRatio, GivesNoIntervalThatTheSamplesCannotSupport) {
  const RatioEstimate estimate = estimate_ratio(std::vector(10, 2.0), 0.001);

  EXPECT_DOUBLE_EQ(estimate.ratio, 2);
  EXPECT_EQ(estimate.high, 0);
  EXPECT_EQ(pace_of(estimate, 0.1), Pace::undecided);
}

TEST(PaceOf, GoesByTheWholeInterval) {
  EXPECT_EQ(pace_of({1.2, 1.11, 1.3}, 0.1), Pace::slower);
  EXPECT_EQ(pace_of({1.2, 1.09, 1.3}, 0.1), Pace::undecided);
  EXPECT_EQ(pace_of({1.0, 0.8, 1.11}, 0.1), Pace::undecided);
  EXPECT_EQ(pace_of({1.1, 1.1, 1.1}, 0.1), Pace::within);
  EXPECT_EQ(pace_of({0.8, 0.7, 0.95}, 0.1), Pace::within);
  EXPECT_EQ(pace_of({0.8, 0.7, 0.9}, 0.1), Pace::faster);
}

TEST(Rounds, LetEachSideLeadOneOfEveryTwo) {
  std::string order;
  compare({"a"}, [&](Side side, const std::string& name) {
    order += side == Side::baseline ? 'B' : 'C';
    return lap_of(name, 100);
  });

  EXPECT_THAT(order, testing::MatchesRegex("(BCCB|CBBC){5}"));
}

TEST(Rounds, DoNotTakeTheCostOfGoingFirstForASlowdown) {
  int calls = 0;
  const auto timings = compare({"a"}, [&](Side /*side*/, const std::string& name) {
    return lap_of(name, calls++ % 2 == 0 ? 150 : 100);
  });

  EXPECT_NEAR(timings[0].ratio, 1, 1e-9);
  EXPECT_EQ(timings[0].pace, Pace::within);
}

TEST(Rounds, StartAProgramThatIgnoresTheFilterOnceInARound) {
  int calls = 0;
  const auto timings = compare({"a", "b"}, [&](Side side, const std::string& /*name*/) {
    ++calls;
    return Lap{.nanoseconds = {{"a", 100}, {"b", side == Side::candidate ? 120 : 100}}};
  });

  EXPECT_EQ(calls, 20);
  EXPECT_EQ(timings[0].pace, Pace::within);
  EXPECT_EQ(timings[1].pace, Pace::slower);
}

TEST(Rounds, DropABenchmarkThatStopsGivingTimes) {
  int calls = 0;
  const auto timings = compare({"a", "b"}, [&](Side side, const std::string& name) {
    return name == "a" && side == Side::baseline && ++calls == 3 ? Lap() : lap_of(name, 100);
  });

  EXPECT_EQ(timings[0].pace, Pace::not_compared);
  EXPECT_EQ(timings[0].reason, "the baseline gave no time in round 3");
  EXPECT_EQ(timings[1].pace, Pace::within);
}

/// Of 100 runs with 10 benchmarks each, how many call any of them slower. The times drift, and one
/// in ten is hit by other work.
int alarms_among_noise(double slowdown_of_one, double threshold) {
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    std::mt19937_64 random(seed);
    std::lognormal_distribution noise(0.0, 0.08);
    double level = 100;
    const auto run = [&](Side side, const std::string& name) {
      level *= std::pow(noise(random), 0.1);
      const double burst = random() % 10 == 0 ? 2 : 1;
      const double cost = side == Side::candidate && name == "0" ? slowdown_of_one : 1;
      return lap_of(name, level * noise(random) * burst * cost);
    };
    const auto timings =
        compare({"0", "1", "2", "3", "4", "5", "6", "7", "8", "9"}, run, threshold, seed);
    alarms += std::ranges::count(timings, Pace::slower, &Timing::pace) > 0 ? 1 : 0;
  }
  return alarms;
}

TEST(Rounds, KeepFalseAlarmsRareEvenWithNoThresholdToHideBehind) {
  EXPECT_LT(alarms_among_noise(1, 0), 5);
}

TEST(Rounds, FindASlowdownAmongNoise) {
  EXPECT_GE(alarms_among_noise(1.3, 0.1), 95);
}

}  // namespace
}  // namespace assay::ci
