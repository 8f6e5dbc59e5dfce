// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/job_setting.h"
#include "ci/runner/suites/benchmark/program.h"
#include "ci/runner/timing/rounds.h"

namespace assay::ci {

/// One side of a benchmark suite in one cell. Benchmarks have the names under which they are
/// reported.
class Contender {
 public:
  /// With an `obstacle`, nothing is ever started.
  Contender(Side side, RunContext& context, const Job& job, Slot& slot, std::string obstacle);

  const JobSetting& setting() const { return setting_; }
  const std::string& obstacle() const { return obstacle_; }
  std::vector<Program> programs() const { return setting_.programs(); }

  /// Runs a program for one benchmark that it `has`, or with an empty name for all. Reports what
  /// fails in a candidate.
  Lap run(const Program& program, const std::string& benchmark);

  // What the runs for all have shown.
  bool has(const std::string& benchmark) const { return known_.contains(benchmark); }
  Strings names_in(const Program& program) const;
  std::string why_untimed(const std::string& benchmark) const;

 private:
  Measured start(const Program& program, const std::string& own_name);
  std::string complain(Observation process);

  Side side_;
  RunContext& context_;
  JobSetting setting_;
  Slot& slot_;
  std::string obstacle_;
  std::map<std::string, Measurement> known_;
  std::map<std::string, Strings> names_;  ///< By program.
};

}  // namespace assay::ci
