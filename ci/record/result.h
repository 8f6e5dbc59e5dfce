// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/text.h"
#include "support/units.h"

namespace assay::ci {

enum class Outcome { passed, failed, crashed, timed_out, flaky, skipped, not_run };

inline constexpr std::array<std::string_view, 7> outcome_names = {
    "passed", "failed", "crashed", "timed_out", "flaky", "skipped", "not_run"};

inline std::string_view name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

inline bool is_failure(Outcome outcome) {
  return outcome == Outcome::failed || outcome == Outcome::crashed || outcome == Outcome::timed_out;
}

/// Whether the test checked anything.
inline bool has_run(Outcome outcome) {
  return outcome != Outcome::skipped && outcome != Outcome::not_run;
}

/// By the seed's name. Values are text, as they may not fit a JSON number.
using Seeds = std::map<std::string, std::string>;

/// One execution of a test.
struct Attempt {
  Outcome outcome = Outcome::not_run;
  Seeds seeds;
  Duration duration{};
  int batch = 0;        ///< The id of its Batch. 0 if it had a process to itself.
  std::string machine;  ///< The host name.
};

/// One test in one cell.
struct Result {
  std::string cell;
  std::string suite;
  std::string test;  ///< Empty for a whole suite that did not run, so that its tests are unknown.
  Outcome outcome = Outcome::not_run;
  std::string reason;             ///< Why it was skipped or did not run.
  bool unmet_needs = false;       ///< It did not run because this machine lacks something.
  bool expected_failure = false;  ///< It passed by failing, as `expect_fail` demands.
  std::string quarantine;         ///< Why it is quarantined. Empty if it is not.
  std::string failure;            ///< The id of its Failure, if it has one.
  Strings artifacts;              ///< Relative to the run's report folder.
  Strings labels;
  std::vector<Attempt> attempts;
  double nanoseconds = 0;  ///< Of one iteration, if it is a benchmark that passed.
};

/// The tests that one process was given, in order.
struct Batch {
  int id = 0;
  std::string cell;
  std::string suite;
  Strings tests;
};

}  // namespace assay::ci
