// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "ci/runner/context.h"
#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// One program of a suite: the file that `each` matched, or the suite's only command.
struct Program {
  std::string name;  ///< Empty without `each`.
  fs::path path;
};

/// What one process is told about the test that it is to run.
struct TestValues {
  Program program;
  std::string name;      ///< Empty for a listing or a batch.
  std::string own_name;  ///< As its program calls it. Empty also for a program that is one test.
  std::string seed;      ///< Empty to let the test draw its own.
  fs::path tmp;
};

/// A suite's settings in one cell, turned into commands, names and seeds.
class JobSetting {
 public:
  JobSetting(RunContext& context, const Job& job);

  /// `usual` for one of several rounds, with that round's seed in place of the run's.
  JobSetting(const JobSetting& usual, const std::string& round);

  /// Empty unless it is for a round.
  const std::string& round() const { return round_; }

  const Job& job() const { return job_; }
  const matrix::Suite& suite() const { return job_.suite; }
  const std::string& cell() const { return cell_; }
  const fs::path& build_dir() const { return build_dir_; }
  Demand demand() const { return {.resources = requirements_.resources}; }

  /// Before any task of the job starts.
  void set_build(const Build& build);
  const std::string& toolchain() const { return toolchain_; }

  Image image() const;

  /// Makes the suite's programs start from an image's variables. Before any of them starts.
  void set_environment(Environment environment);

  /// What the machine or the container lacks for the suite. Empty if nothing.
  std::string unmet_needs(const Site& site) const;

  /// Why the suite cannot be tested from its build's pack. Empty if it can, or if there is none.
  std::string missing_from_pack(const Site& site) const;

  /// Empty if `each` matches no file.
  std::vector<Program> programs() const;
  std::string each_pattern() const;

  /// The name under which a program's test is reported.
  std::string name_of(const Program& program, const std::string& test) const;

  bool is_open() const { return suite().is_open(); }
  bool lists_with_a_process() const {
    return !is_open() && (suite().kind != "command" || !suite().list.empty());
  }
  /// What such a program is asked to run otherwise: all of it, or the one test to reproduce.
  std::string only_test_of(const Program& program) const;
  bool can_run_one() const { return !is_open() || !suite().select.empty(); }
  /// The results file, unless each attempt has its own.
  std::string shared_results(const Program& program) const;

  bool selects(const std::string& name) const;
  /// From before the run was resumed.
  bool has_result(const std::string& name) const;
  std::optional<Duration> last_duration(const std::string& name) const;

  bool expects_failure(const std::string& name) const;
  /// The patterns for which `expects_failure` has held.
  const std::set<std::string>& used_patterns() const { return used_patterns_; }
  int retries() const;

  /// Why the test is quarantined, and until when. Empty if it is not, or no longer.
  std::string quarantine_of(const std::string& name) const;
  bool has_ended(const matrix::Quarantine& quarantine) const;

  /// Whether each attempt gets a folder of its own.
  bool uses_tmp() const { return uses_tmp_; }
  /// Whether tests may share a process: not if each needs a folder or a seed from assay.
  bool can_batch() const;

  /// The seed that assay gives the test. Empty if the test draws its own and prints it.
  std::string seed_for(const std::string& name) const;
  /// The last test seed that the output names. Empty if there is none.
  std::string seed_in(std::string_view output) const;
  /// A framework's `seeds`, with the project's own added.
  Seeds seeds_with(const std::string& test_seed, Seeds seeds) const;

  /// What the job's set-ups have left running.
  Services& services() const { return *services_; }

  Launch launch(const TestValues& test, Slot& slot) const;
  Launch launch_setup(const matrix::CommandTemplate& command, Slot& slot) const;

 private:
  matrix::Lookup lookup(const TestValues& test, const std::string& seed = {}) const;
  Command command_from(const matrix::CommandTemplate& words, const TestValues& test) const;
  bool refers_to(std::string_view name) const;
  const Environment& inherited() const {
    return images_variables_ ? *images_variables_ : context_.workspace().environment;
  }
  const std::string& run_seed() const {
    return round_.empty() ? context_.work().tests.seed : round_;
  }

  RunContext& context_;
  const Job& job_;
  std::string cell_;
  fs::path build_dir_;
  Requirements requirements_;
  const Unpacked* unpacked_ = nullptr;
  std::shared_ptr<const Environment> images_variables_;  ///< Null on this machine.
  Regex notable_;
  bool uses_tmp_;
  bool gives_seed_;
  std::string toolchain_;
  mutable std::mutex mutex_;
  std::string round_;
  std::shared_ptr<Services> services_ = std::make_shared<Services>();
  mutable std::set<std::string> used_patterns_;
};

}  // namespace assay::ci
