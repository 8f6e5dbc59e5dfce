// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/execute.h"

#include <algorithm>
#include <deque>

#include "ci/runner/builds/build_task.h"
#include "ci/runner/job_runner.h"

namespace assay::ci {
namespace {

/// Starts each build and job as soon as what it waits for is there.
class Conductor {
 public:
  explicit Conductor(RunContext& context)
      : context_(context), work_(context.work()), builds_(work_.builds.size()) {
    for (const auto& job : work_.jobs) {
      const std::size_t position = runners_.size();
      runners_.emplace_back(context, job, [this, position] { on_job_done(position); });
      if (job.is_gate) ++open_gates_;
      if (job.build) builds_[*job.build].is_for_gate |= job.is_gate;
    }
    for (std::size_t i = 0; i < work_.jobs.size(); ++i) waiting_.push_back(i);
  }

  /// For any thread.
  void advance() {
    // Jobs that end at once call back, and this loop then goes on for them.
    if (calls_++ > 0) return;
    for (int seen = 1; seen > 0; seen = calls_ -= seen) {
      for (std::size_t i = 0; i < builds_.size(); ++i) try_build(i);
      std::erase_if(waiting_, [&](std::size_t job) { return try_job(job); });
    }
  }

  const std::deque<JobRunner>& runners() const { return runners_; }

 private:
  struct BuildState {
    bool is_for_gate = false;
    bool is_started = false;
    std::atomic<bool> is_done = false;
    std::atomic<bool> is_in_use = false;  ///< By a job whose tests run inside the tree.
    Build build;
  };

  /// Tests that a tree describes write into it, so two cells that share it must take turns.
  static bool works_in_tree(const Job& job) {
    return job.build && (job.suite.kind == "ctest" || job.suite.kind == "meson");
  }

  void on_job_done(std::size_t position) {
    const Job& job = work_.jobs[position];
    if (job.is_gate) --open_gates_;
    if (works_in_tree(job)) builds_[*job.build].is_in_use = false;
    if (job.is_gate || works_in_tree(job)) advance();
  }

  void try_build(std::size_t position) {
    BuildState& state = builds_[position];
    if (state.is_started || (!state.is_for_gate && open_gates_ > 0)) return;
    state.is_started = true;
    const BuildWork& work = work_.builds[position];
    const std::string closed = state.is_for_gate ? "" : context_.why_gate_is_closed();
    if (!closed.empty() || !context_.start().build_dir.empty()) {
      state.build = {.id = work.id,
                     .name = work.name,
                     .cells = work.cells,
                     .status = closed.empty() ? BuildStatus::reused : BuildStatus::not_run,
                     .reason = closed};
      context_.scheduler().emit(state.build);
      state.is_done = true;
      return;
    }
    // A build with no `jobs` uses every CPU that tests leave it, but holds only one worker.
    Demand demand{.resources = work.requirements.resources, .locks = {"build"}};
    demand.resources.cpus = std::max(1, work.jobs);
    if (work.jobs > 0) demand.locks.clear();
    context_.scheduler().add({{.demand = demand, .work = [this, &state, &work](Slot& slot) {
                                 state.build = perform_build(context_, work, slot);
                                 state.is_done = true;
                                 advance();
                               }}});
  }

  bool try_job(std::size_t position) {
    const Job& job = work_.jobs[position];
    BuildState* state = job.build ? &builds_[*job.build] : nullptr;
    if ((!job.is_gate && open_gates_ > 0) || (state && !state->is_done)) return false;
    if (works_in_tree(job) && state->is_in_use.exchange(true)) return false;
    if (const std::string closed = context_.why_gate_is_closed(); !job.is_gate && !closed.empty()) {
      runners_[position].give_up(closed);
    } else {
      runners_[position].start(state ? &state->build : nullptr);
    }
    return true;
  }

  RunContext& context_;
  const WorkList& work_;
  std::vector<BuildState> builds_;
  std::deque<JobRunner> runners_;
  std::vector<std::size_t> waiting_;
  std::atomic<int> open_gates_ = 0;
  std::atomic<int> calls_ = 0;
};

void warn_of_idle_expectations(RunContext& context, const std::deque<JobRunner>& runners) {
  const TestChoice& choice = context.work().tests;
  // Only the tests that ran are held against the patterns.
  if (!choice.filter().empty() || choice.shard.count > 1 || choice.list_only ||
      !context.past().results.empty())
    return;
  std::map<std::pair<std::string, std::string>, bool> used;
  for (const auto& runner : runners) {
    if (!runner.has_listed()) continue;
    for (const auto& pattern : runner.suite().expect_fail) {
      used[{runner.suite().name, pattern}] |= runner.used_patterns().contains(pattern);
    }
  }
  for (const auto& [key, is_used] : used) {
    if (!is_used) {
      context.warn("expect_fail '" + key.second + "' matches no test of suite " + key.first);
    }
  }
}

}  // namespace

Strings execute(RunContext& context, EventSink& sink, const std::stop_token& stop) {
  Conductor conductor(context);
  conductor.advance();
  const TempDir scratch(context.workspace().state.scratch());
  context.scheduler().run(context.workspace().launcher, scratch.path(), sink, stop);
  if (context.scheduler().has_stopped()) return {};

  const auto& runners = conductor.runners();
  warn_of_idle_expectations(context, runners);
  // Where no suite got as far as listing its tests, it is not the pattern that is at fault.
  if (!runners.empty() && std::ranges::none_of(runners, &JobRunner::has_listed)) return {};
  return context.filter().unmatched();
}

}  // namespace assay::ci
