// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>

#include "ci/runner/suites/suite_kind.h"
#include "ci/triage/junit.h"
#include "support/encoding.h"
#include "support/input.h"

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
  try {
    const std::string bytes = fs::exists(file) ? read_input(file, largest_xml_file) : "";
    if (!trim(bytes).empty()) {
      auto cases = read_junit(bytes, file);
      if (!cases.empty()) return cases;
      problem = "its results name no test";
    }
  } catch (const UserError& error) {
    const int line = error.problem().place.line;
    problem = "its results cannot be read: " + file.string() +
              (line > 0 ? ":" + std::to_string(line) : "") + ": " + error.problem().cause;
  }
  if (has_exited(process)) {
    process.message = process.status_only ? problem + ", and " + process.message : problem;
    process.outcome = Outcome::failed;
    process.abnormal = process.status_only = true;
  }
  return {};
}

/// Whether the case's own name is in the listed one, or the listed one's last word in the case's.
bool is_about(const std::string& listed, const JunitCase& test) {
  static const Regex last_word(R"((\w+)(?:\.[a-z]{1,2})?\W*\z)");
  const auto word = last_word.first(listed);
  return Regex(R"((^|\W))" + Regex::quote(test.name) + R"((\W|$))").found_in(listed) ||
         (word && contains(test.full_name(), (*word)[1]));
}

/// What a process showed of the one test that it was started for.
struct Sitting {
  Observation process;
  std::vector<JunitCase> cases;

  Observation as(const JunitCase& test) const {
    if (!has_exited(process)) return process;
    const bool is_explained = process.exit_code <= highest_own_status &&
                              std::ranges::any_of(cases, is_failure, &JunitCase::outcome);
    if (process.status_only && !is_explained) {
      Observation unexplained = process;
      unexplained.abnormal = true;
      return unexplained;
    }
    Observation seen = observation_of(test);
    seen.duration = process.duration;
    seen.leaked = process.leaked;
    return seen;
  }
};

Sitting sit(const Launch& launch, const Strings& arguments) {
  fs::remove(launch.results);
  fs::create_directories(launch.results.parent_path());
  Sitting sitting{.process = launch.observe(arguments)};
  if (sitting.process.outcome != Outcome::not_run)
    sitting.cases = read_results(launch.results, sitting.process);
  return sitting;
}

/// A listed name may stand for several cases, or be spelt otherwise in the results. All count.
Observation attempt_listed(const Launch& launch, const std::string& name) {
  const Sitting sitting = sit(launch, launch.select);
  const auto& cases = sitting.cases;
  if (cases.empty()) return sitting.process;
  auto chosen = std::ranges::find_if(cases, is_failure, &JunitCase::outcome);
  if (chosen == cases.end()) chosen = std::ranges::find(cases, name, &JunitCase::full_name);
  if (chosen == cases.end()) chosen = std::ranges::find_if(cases, has_run, &JunitCase::outcome);
  if (chosen == cases.end()) chosen = cases.begin();
  Observation seen = sitting.as(*chosen);
  if (seen.outcome == Outcome::passed && cases.size() == 1 && !is_about(name, *chosen)) {
    return {.outcome = Outcome::not_run, .message = "its results name only " + chosen->full_name()};
  }
  if (seen.output != sitting.process.output) seen.output += "\n" + sitting.process.output;
  return seen;
}

/// A test that earlier results named: alone if `select` finds it, and else among all the others.
Observation attempt_known(const Launch& launch, const std::string& name) {
  for (Strings arguments = launch.select;; arguments.clear()) {
    const Sitting sitting = sit(launch, arguments);
    const auto found = std::ranges::find(sitting.cases, name, &JunitCase::full_name);
    if (found != sitting.cases.end()) {
      Observation seen = sitting.as(*found);
      if (sitting.cases.size() == 1 && seen.output != sitting.process.output)
        seen.output += "\n" + sitting.process.output;
      return seen;
    }
    if (!has_exited(sitting.process)) return sitting.process;
    if (arguments.empty())
      return {.outcome = Outcome::not_run, .message = "the command's results do not have it"};
  }
}

/// A program that passes by exiting with 0, or that writes a JUnit file.
class CommandKind final : public SuiteKind {
 public:
  std::string_view id() const override { return "command"; }

  Listing list(const Launch& launch) const override {
    Launch lister = launch.for_listing();
    lister.command = launch.lister.value();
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
    Observation seen;
    if (launch.results.empty()) {
      seen = launch.observe(launch.select);
    } else if (!tests[0].empty()) {
      seen = launch.lister ? attempt_listed(launch, tests[0]) : attempt_known(launch, tests[0]);
    } else {
      Sitting sitting = sit(launch, {});
      for (const auto& test : sitting.cases) on_test(observation_of(test));
      if (!sitting.cases.empty()) return sitting.process;
      seen = std::move(sitting.process);
    }
    seen.test = tests[0];
    on_test(std::move(seen));
    return {};
  }
};

}  // namespace

const SuiteKind& command_kind() {
  static const CommandKind kind;
  return kind;
}

}  // namespace assay::ci
