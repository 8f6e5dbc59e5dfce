// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>

#include "ci/runner/suites/suite_kind.h"
#include "ci/triage/junit.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

bool has_exited(const Observation& process) {
  return process.outcome == Outcome::passed || process.status_only;
}

Observation observation_of(const JunitCase& test) {
  BoundedText output;
  output.append(test.output);
  return {.test = test.full_name(),
          .outcome = test.outcome,
          .duration = test.duration,
          .message = test.outcome == Outcome::not_run && test.message.empty()
                         ? "its runner did not run it"
                         : test.message,
          .output = output.text(),
          .abnormal = test.is_error};
}

/// Nothing if there are none. Then `process` has failed, and says why.
std::vector<JunitCase> read_results(const fs::path& file, Observation& process) {
  std::string problem = "it wrote no results to " + file.string();
  if (const auto bytes = try_read_file(file); bytes && !trim(*bytes).empty()) {
    try {
      auto cases = read_junit(*bytes, file);
      if (!cases.empty()) return cases;
      problem = "its results name no test";
    } catch (const UserError& error) {
      const int line = error.problem().place.line;
      problem = "its results cannot be read: " + file.string() +
                (line > 0 ? ":" + std::to_string(line) : "") + ": " + error.problem().cause;
    }
  }
  if (has_exited(process)) {
    process.message = process.status_only ? problem + ", and " + process.message : problem;
    process.outcome = Outcome::failed;
    process.abnormal = true;
  }
  return {};
}

/// The outcome of a process that was started for one test. A listed name need not be one that the
/// results use; then all of them count.
Observation judge_one(const std::string& test, bool is_listed, const std::vector<JunitCase>& cases,
                      Observation process) {
  if (!has_exited(process)) return process;
  const auto failed = std::ranges::find_if(cases, is_failure, &JunitCase::outcome);
  auto chosen = std::ranges::find(cases, test, &JunitCase::full_name);
  if (chosen == cases.end() && is_listed) {
    chosen =
        failed != cases.end() ? failed : std::ranges::find_if(cases, has_run, &JunitCase::outcome);
    if (chosen == cases.end()) chosen = cases.begin();
  }
  if (chosen == cases.end()) {
    return {.outcome = Outcome::not_run, .message = "the command's results do not have it"};
  }
  if (process.status_only && failed == cases.end()) return process;
  Observation seen = observation_of(*chosen);
  seen.duration = process.duration;
  seen.leaked = process.leaked;
  if (cases.size() == 1 || is_listed) seen.output = process.output + seen.output;
  return seen;
}

/// A program that passes by exiting with 0, or that writes a JUnit file.
class CommandKind final : public SuiteKind {
 public:
  std::string_view id() const override { return "command"; }

  Listing list(const Launch& launch) const override {
    if (!launch.lister) return {.tests = {""}};
    Launch lister = launch.for_listing();
    lister.command = *launch.lister;
    lister.seed_args.clear();
    const fs::path file = launch.slot.scratch / "tests.txt";
    Listing listing{.process = lister.observe_into(file, {})};
    if (listing.process.outcome != Outcome::passed) return listing;
    const std::string text = decode_text(read_file(file));
    std::set<std::string_view> seen;
    for (const auto line : split_lines(text)) {
      if (!trim(line).empty() && seen.insert(trim(line)).second)
        listing.tests.emplace_back(trim(line));
    }
    return listing;
  }

  Observation attempt(const Launch& launch, std::span<const std::string> tests,
                      const OnObservation& on_test) const override {
    const bool has_results = !launch.results.empty();
    if (has_results) {
      fs::remove(launch.results);
      fs::create_directories(launch.results.parent_path());
    }
    Observation process = launch.observe({});
    const auto cases = has_results && process.outcome != Outcome::not_run
                           ? read_results(launch.results, process)
                           : std::vector<JunitCase>();
    if (!cases.empty() && tests[0].empty()) {
      for (const auto& test : cases) on_test(observation_of(test));
      return process;
    }
    if (!cases.empty()) process = judge_one(tests[0], launch.lister.has_value(), cases, process);
    process.test = tests[0];
    on_test(std::move(process));
    return {};
  }
};

}  // namespace

const SuiteKind& command_kind() {
  static const CommandKind kind;
  return kind;
}

}  // namespace assay::ci
