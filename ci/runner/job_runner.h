// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <atomic>
#include <functional>

#include "ci/runner/job_report.h"

namespace assay::ci {

/// Takes one suite in one cell from its set-up to a result for each of its tests, as tasks of the
/// run's scheduler, which it must outlive.
class JobRunner {
 public:
  JobRunner(RunContext& context, const Job& job);

  /// `build` is null if the suite has none.
  void start(const Build* build);

  /// Whether it found out which tests it has.
  bool has_listed() const { return has_listed_; }

 private:
  using OnTrial = std::function<void(Trial)>;

  void add_task(Scheduler::Task task);
  bool set_up(Slot& slot);
  void list(const Program& program, Slot& slot);
  void schedule(const Program& program, const Listing& listing);
  void run_batch(const Program& program, Strings tests, Slot& slot);
  void try_alone(const Program& program, const Trial& in_batch, Slot& slot);
  Observation run_process(const Program& program, const Strings& tests, const std::string& seed,
                          Slot& slot, const OnTrial& on_trial);

  RunContext& context_;
  JobSetting setting_;
  JobReport report_;
  const SuiteKind& kind_;
  std::atomic<bool> has_listed_ = false;
};

}  // namespace assay::ci
