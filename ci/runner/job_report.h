// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/runner/job_setting.h"

namespace assay::ci {

/// One attempt at a test, judged.
struct Trial {
  std::string name;
  Observation seen;
  std::string seed;  ///< The test's own, if known.
  int batch = 0;
  bool had_company = false;  ///< Other tests ran before it in its process.
  bool expected_failure = false;
  Strings artifacts;
};

/// Turns what was observed of one job into records, and emits them.
class JobReport {
 public:
  JobReport(RunContext& context, const JobSetting& setting, Strings labels = {}, Strings after = {})
      : context_(context),
        setting_(setting),
        labels_(std::move(labels)),
        after_(std::move(after)) {}

  /// `test` is empty for the whole suite.
  void without_attempt(const std::string& test, Outcome outcome, const std::string& reason,
                       bool unmet_needs = false) const;

  /// A failure that belongs to no test.
  void failure(Stage stage, Observation seen, int batch = 0) const;

  /// The result of a test. `trials[deciding]` gives its outcome, unless that is a failure, retries
  /// are allowed and a later trial passed: then it is flaky. True if it is a failure with no
  /// excuse.
  bool result(const std::vector<Trial>& trials, std::size_t deciding = 0) const;

  /// Warns if `who` left processes running.
  void leaks(const std::string& who, const Observation& seen) const;

  /// Copies the files under `tmp` that the suite wants kept, and gives their new paths.
  Strings keep_artifacts(const std::string& test, const fs::path& tmp) const;

 private:
  Failure failure_of_test(const std::vector<Trial>& trials, std::size_t deciding) const;
  Failure failure_from(Stage stage, Observation seen, const std::string& seed, int batch) const;

  RunContext& context_;
  const JobSetting& setting_;
  Strings labels_;
  Strings after_;
};

}  // namespace assay::ci
