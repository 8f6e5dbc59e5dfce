// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/timing/comparison.h"

#include <algorithm>
#include <deque>
#include <iterator>

#include "ci/runner/timing/contender.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

/// One job on both sides, until its benchmarks are either paired or have a timing that says why
/// not.
class Matchmaker {
 public:
  Matchmaker(Contender& baseline, Contender& candidate, const std::vector<Result>& results)
      : baseline_(baseline), candidate_(candidate), setting_(candidate.setting()) {
    for (const auto& result : results) {
      if (result.cell == setting_.cell() && result.suite == setting_.suite().name &&
          !result.test.empty())
        unplaced_.emplace(result.test, &result);
    }
  }

  void add_to(std::vector<Pairing>& pairings, std::vector<Timing>& others, const Shard& shard) {
    std::map<std::string, Program> old_programs;
    for (const auto& program : baseline_.programs()) old_programs.emplace(program.name, program);
    for (const auto& program : candidate_.programs()) {
      const auto old = old_programs.extract(program.name);
      if (has_times(program)) pair_up(old ? &old.mapped() : nullptr, program, pairings);
    }
    for (const auto& entry : old_programs) {
      const std::string name = setting_.name_of(entry.second, "");
      if (shard.has(setting_.cell(), setting_.suite().name, name)) note_gone(name);
    }
    for (const auto& [name, result] : unplaced_) note(name, Pace::not_compared, why_not(*result));
    std::ranges::move(unpaired_, std::back_inserter(others));
  }

 private:
  static std::string why_not(const Result& result) {
    if (result.outcome == Outcome::skipped) return "it was skipped";
    if (result.outcome == Outcome::not_run) return "it did not run";
    if (is_failure(result.outcome) || result.expected_failure) return "it failed";
    return result.nanoseconds > 0 ? "its program is gone" : "its time is zero";
  }

  Timing timing_for(const std::string& name) const {
    const matrix::Benchmarking& settings = setting_.suite().benchmarking.value();
    return {.cell = setting_.cell(),
            .suite = setting_.suite().name,
            .test = name,
            .quarantined = !setting_.quarantine_of(name).empty(),
            .clock = settings.cpu_time ? "cpu" : "real",
            .threshold = settings.threshold};
  }

  void note(const std::string& name, Pace pace, const std::string& reason = {}) {
    Timing& timing = unpaired_.emplace_back(timing_for(name));
    timing.pace = pace;
    timing.reason = reason;
  }

  void note_gone(const std::string& name) {
    if (setting_.selects(name)) note(name, Pace::only_in_baseline);
  }

  static bool is_timed_by(const Program& program, const Result& result) {
    return result.nanoseconds > 0 &&
           (program.name.empty() || result.test.starts_with(program.name + "/"));
  }

  bool has_times(const Program& program) const {
    return std::ranges::any_of(
        unplaced_, [&](const auto& entry) { return is_timed_by(program, *entry.second); });
  }

  /// Each side runs once in full, which tells what it has and warms it up.
  void pair_up(const Program* old, const Program& program, std::vector<Pairing>& pairings) {
    const Lap before = old ? baseline_.run(*old, "") : Lap{.failure = baseline_.obstacle()};
    const Lap now = before.failure.empty() ? candidate_.run(program, "") : before;
    Pairing pairing{.most_rounds = setting_.suite().benchmarking.value().rounds};
    std::erase_if(unplaced_, [&](const auto& entry) {
      const std::string& name = entry.first;
      if (!is_timed_by(program, *entry.second)) return false;
      if (!now.failure.empty()) {
        note(name, Pace::not_compared, now.failure);
      } else if (!now.nanoseconds.contains(name)) {
        note(name, Pace::not_compared, "the candidate gave no time when it ran again");
      } else if (!baseline_.has(name)) {
        note(name, Pace::only_in_candidate);
      } else if (!before.nanoseconds.contains(name)) {
        note(name, Pace::not_compared, baseline_.why_untimed(name));
      } else {
        pairing.timings.push_back(timing_for(name));
      }
      return true;
    });
    if (!old || !now.failure.empty()) return;
    for (const auto& name : baseline_.names_in(*old)) {
      if (!candidate_.has(name)) note_gone(name);
    }
    pairing.run = [&baseline = baseline_, &candidate = candidate_, old = *old, program](
                      Side side, const std::string& name) {
      return side == Side::baseline ? baseline.run(old, name) : candidate.run(program, name);
    };
    pairings.push_back(std::move(pairing));
  }

  Contender& baseline_;
  Contender& candidate_;
  const JobSetting& setting_;
  std::map<std::string, const Result*> unplaced_;
  std::vector<Timing> unpaired_;
};

std::string why_not_ready(const Baseline& baseline, const Job& job) {
  for (const auto& result : baseline.built.results) {
    if (result.cell == job.cell.id() && result.suite == job.suite.name && result.test.empty())
      return "the baseline did not run: " + result.reason;
  }
  return {};
}

std::vector<Timing> compare_in(Slot& slot, RunContext& context, const Baseline& baseline,
                               const std::vector<Result>& results) {
  const auto tell = [&](const std::string& text) {
    context.scheduler().emit(Notice{.text = text, .verb = "Comparing"});
  };
  const Snapshot snapshot{.top = baseline.workspace.state.work_tree()};
  RunContext old_context(baseline.built.start, baseline.work, baseline.workspace, context.masker(),
                         snapshot, context.past());
  tell("benchmarks with those of " + baseline.name + ", in turns");
  std::deque<Contender> contenders;
  std::vector<Pairing> pairings;
  std::vector<Timing> timings;
  for (const auto& job : context.work().jobs) {
    const auto old_job = std::ranges::find_if(baseline.work.jobs, [&](const Job& other) {
      return other.cell == job.cell && other.suite.name == job.suite.name;
    });
    if (old_job == baseline.work.jobs.end()) continue;
    Contender& old = contenders.emplace_back(Side::baseline, old_context, *old_job, slot,
                                             why_not_ready(baseline, job));
    Contender& candidate = contenders.emplace_back(Side::candidate, context, job, slot, "");
    Matchmaker(old, candidate, results).add_to(pairings, timings, context.work().tests.shard);
  }
  run_rounds(pairings, number_from({context.start().seed}), [&](int round, std::size_t open) {
    tell(count_of(open, "benchmark") + " undecided after " + std::to_string(round) + " rounds");
  });
  for (auto& pairing : pairings) std::ranges::move(pairing.timings, std::back_inserter(timings));
  return timings;
}

}  // namespace

std::vector<Timing> compare_benchmarks(RunContext& context, const Baseline& baseline,
                                       const std::vector<Result>& results, EventSink& sink,
                                       const std::stop_token& stop) {
  std::vector<Timing> timings;
  context.scheduler().add(
      {{.work = [&](Slot& slot) { timings = compare_in(slot, context, baseline, results); }}});
  const TempDir scratch(context.workspace().state.scratch());
  context.scheduler().run(context.workspace().launcher, scratch.path(), sink, stop);
  return timings;
}

}  // namespace assay::ci
