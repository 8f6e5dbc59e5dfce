// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/isolate.h"

#include <algorithm>
#include <bit>

#include "ci/record/queries.h"
#include "ci/runner/likeness.h"

namespace assay::ci {
namespace {

using Shows = Probe::Finding;

constexpr int most_order_questions = 150;

/// What the failure's own run shows. A pass there counts only against a failure that never passes.
CellEvidence evidence_in(const Run& run, const Failure& failure, bool trusts_passes) {
  std::set<std::string> passed;
  for (const auto& result : run.results) {
    if (result.outcome == Outcome::passed && result.failure.empty() &&
        result.suite == failure.suite && result.test == failure.test)
      passed.insert(result.cell);
  }
  for (const auto& build : run.builds) {
    if (failure.stage == Stage::build && build.name == failure.build && is_usable(build.status))
      passed.insert(build.cells.begin(), build.cells.end());
  }
  std::set<std::string> failed;
  for (const auto& other : run.failures) {
    if (subject_of(other) == subject_of(failure) && have_one_cause(failure, other))
      failed.insert(other.cell);
  }
  CellEvidence known{.failed = {find_cell(run, failure.cell)->cell}};
  for (const auto& entry : run.start.cells) {
    const std::string id = entry.cell.id();
    if (id == failure.cell) continue;
    if (failed.contains(id)) known.failed.push_back(entry.cell);
    if (trusts_passes && passed.contains(id)) known.passed.push_back(entry.cell);
  }
  return known;
}

class Isolator {
 public:
  Isolator(const Inquiry& inquiry, Sampling sampling)
      : inquiry_(inquiry),
        failure_(inquiry.failure),
        experiment_(restage(inquiry, "isolate")),
        tests_(tests_to_replay(inquiry.run, failure_)),
        sampler_(inquiry.session, failure_, sampling,
                 std::bit_width(tests_.size()) + experiment_.file.project.matrix.axes.size() + 1) {}

  Isolation run() {
    result_.own = tell(failure_.cell, sampler_.calibrate(experiment_));
    if (result_.own.finding == Shows::fails) {
      const bool ran_alone = tests_.size() <= 1;
      if (!ran_alone) find_earlier_tests();
      find_values(ran_alone && result_.own.rate.passes() == 0);
      result_.confidence = sampler_.confidence();
    }
    return std::move(result_);
  }

 private:
  Probe tell(const std::string& what, Probe probe) const {
    inquiry_.session.tell({.text = what + ": " + probe.text(), .verb = "Tried"});
    return probe;
  }

  Probe try_tests(const std::string& cell, const Strings& tests, const std::string& what) {
    experiment_.aim_at(cell, failure_.suite, tests);
    return tell(what, sampler_.probe(experiment_));
  }

  void find_earlier_tests() {
    const auto with_own = [&](Strings tests) {
      if (!failure_.test.empty()) tests.push_back(failure_.test);
      return tests;
    };
    bool met_gap = false;
    const auto fails = [&](const Strings& earlier) {
      const Strings tests = with_own(earlier);
      if (tests.empty()) return false;
      const Probe probe = try_tests(failure_.cell, tests,
                                    earlier.empty() ? "alone" : "after " + list_some(earlier, 2));
      met_gap = met_gap || (probe.finding == Shows::unknown && !earlier.empty());
      return probe.finding == Shows::fails;
    };
    std::erase(tests_, failure_.test);
    result_.after = shrink(tests_, fails, most_order_questions);
    result_.after.is_minimal = result_.after.is_minimal && !met_gap;
    tests_ = with_own(result_.after.items);
  }

  void find_values(bool trusts_passes) {
    const matrix::Project& project = experiment_.file.project;
    // Such work is the same in every cell.
    result_.runs_once = std::ranges::any_of(project.suites, [](const auto& suite) {
      return suite.once && suite.condition.when.matches(matrix::Cell());
    });
    if (!inquiry_.run.start.build_dir.empty()) {
      result_.trigger.untried = find_cell(inquiry_.run, failure_.cell)->cell.values;
      return;
    }
    if (result_.runs_once) return;
    const auto has_work = [&](const matrix::Cell& cell) {
      const auto applies = [&](const auto& part) { return part.condition.holds(cell); };
      return std::ranges::all_of(project.builds, applies) &&
             std::ranges::all_of(project.suites, applies);
    };
    const auto try_cell = [&](const matrix::Cell& cell) -> std::optional<bool> {
      const Probe probe = try_tests(cell.id(), tests_, cell.id());
      result_.cells.push_back({.cell = cell.id(), .probe = probe});
      if (probe.finding == Shows::unknown) return std::nullopt;
      return probe.finding == Shows::fails;
    };
    result_.trigger = find_trigger(project, evidence_in(inquiry_.run, failure_, trusts_passes),
                                   has_work, try_cell);
  }

  const Inquiry& inquiry_;
  const Failure& failure_;
  Experiment experiment_;
  Strings tests_;
  Sampler sampler_;
  Isolation result_;
};

}  // namespace

Isolation isolate(const Inquiry& inquiry, Sampling sampling) {
  return Isolator(inquiry, sampling).run();
}

}  // namespace assay::ci
