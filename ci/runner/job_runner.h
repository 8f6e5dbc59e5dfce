// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <atomic>
#include <mutex>
#include <set>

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

  const matrix::Suite& suite() const { return setting_.suite(); }

  /// Whether a listed test matches this pattern of `expect_fail`. For after the run.
  bool has_test_like(const std::string& pattern) const { return used_patterns_.contains(pattern); }

 private:
  void add_task(Scheduler::Task task);
  bool set_up(Slot& slot);
  void list(const Program& program, Slot& slot);
  void schedule(const Program& program, const Listing& listing);

  RunContext& context_;
  JobSetting setting_;
  JobReport report_;
  const SuiteKind& kind_;
  std::atomic<bool> has_listed_ = false;
  std::mutex mutex_;
  std::set<std::string> used_patterns_;
};

}  // namespace assay::ci
