// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/timing/rounds.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "ci/runner/timing/ratio.h"
#include "matrix/limits.h"

namespace assay::ci {
namespace {

constexpr double risk_of_a_run = 0.05;

std::set<int> checkpoints_until(int last) {
  std::set<int> rounds = {last};
  for (int round = matrix::limits::fewest_rounds; round < last; round *= 2) rounds.insert(round);
  return rounds;
}

/// `rounds`, or more if even a clean sweep of so few could be chance at this risk.
int enough_rounds(int rounds, double risk) {
  while (std::ldexp(2.0, -rounds) * static_cast<double>(checkpoints_until(rounds).size()) >= risk)
    rounds += 2;
  return rounds;
}

/// A benchmark that is still being timed.
struct Samples {
  Timing* timing = nullptr;
  std::vector<double> baseline;
  std::vector<double> candidate;

  void judge(double risk) const {
    std::vector<double> ratios(baseline.size());
    std::ranges::transform(candidate, baseline, ratios.begin(), std::divides());
    const RatioEstimate estimate = estimate_ratio(ratios, risk);
    timing->pace = pace_of(estimate, timing->threshold);
    timing->rounds = static_cast<int>(ratios.size());
    timing->baseline_ns = median_of(baseline);
    timing->candidate_ns = median_of(candidate);
    timing->ratio = estimate.ratio;
    timing->low = estimate.low;
    timing->high = estimate.high;
  }
};

/// The rounds of one program.
class Contest {
 public:
  Contest(Pairing& pairing, double risk_of_a_benchmark)
      : pairing_(pairing),
        checkpoints_(checkpoints_until(enough_rounds(pairing.most_rounds, risk_of_a_benchmark))),
        risk_(risk_of_a_benchmark / static_cast<double>(checkpoints_.size())) {
    for (auto& timing : pairing.timings) open_.push_back({.timing = &timing});
  }

  std::size_t open() const { return open_.size(); }

  /// True if it judged its benchmarks.
  bool play(int round, bool baseline_leads) {
    for (const auto& samples : open_) {
      if (samples.timing->reason.empty() && std::ssize(samples.baseline) < round)
        time_pair(*samples.timing, round, baseline_leads);
    }
    std::erase_if(open_, [](const Samples& samples) { return !samples.timing->reason.empty(); });
    if (open_.empty() || !checkpoints_.contains(round)) return false;
    for (const auto& samples : open_) samples.judge(risk_);
    std::erase_if(open_, [&](const Samples& samples) {
      return samples.timing->pace != Pace::undecided || round == *checkpoints_.rbegin();
    });
    return true;
  }

 private:
  static void give_up(Timing& timing, const std::string& reason) {
    timing.pace = Pace::not_compared;
    timing.reason = reason;
    timing.ratio = timing.low = timing.high = 0;
  }

  void time_pair(Timing& wanted, int round, bool baseline_leads) {
    Lap baseline;
    Lap candidate;
    for (const bool is_baseline : {baseline_leads, !baseline_leads}) {
      Lap& lap = is_baseline ? baseline : candidate;
      lap = pairing_.run(is_baseline ? Side::baseline : Side::candidate, wanted.test);
      if (lap.failure.empty()) continue;
      for (const auto& samples : open_) give_up(*samples.timing, lap.failure);
      return;
    }
    for (auto& samples : open_) {
      const std::string& name = samples.timing->test;
      if (std::ssize(samples.baseline) == round) continue;
      if (baseline.nanoseconds.contains(name) && candidate.nanoseconds.contains(name)) {
        samples.baseline.push_back(baseline.nanoseconds.at(name));
        samples.candidate.push_back(candidate.nanoseconds.at(name));
      } else if (samples.timing == &wanted) {
        const std::string side = baseline.nanoseconds.contains(name) ? "candidate" : "baseline";
        give_up(wanted, "the " + side + " gave no time in round " + std::to_string(round));
      }
    }
  }

  Pairing& pairing_;
  std::set<int> checkpoints_;
  double risk_;
  std::vector<Samples> open_;
};

}  // namespace

void run_rounds(std::vector<Pairing>& pairings, std::uint64_t seed,
                const OnCheckpoint& on_checkpoint) {
  std::size_t open = 0;
  for (const auto& pairing : pairings) open += pairing.timings.size();
  if (open == 0) return;
  std::vector<Contest> contests;
  contests.reserve(pairings.size());
  for (auto& pairing : pairings)
    contests.emplace_back(pairing, risk_of_a_run / static_cast<double>(open));

  std::mt19937_64 coin(seed);
  bool baseline_leads = false;
  for (int round = 1; open > 0; ++round) {
    baseline_leads = round % 2 == 1 ? coin() % 2 == 0 : !baseline_leads;
    bool has_judged = false;
    open = 0;
    for (auto& contest : contests) {
      has_judged = contest.play(round, baseline_leads) || has_judged;
      open += contest.open();
    }
    if (has_judged && open > 0) on_checkpoint(round, open);
  }
}

}  // namespace assay::ci
