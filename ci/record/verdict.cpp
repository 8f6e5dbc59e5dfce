// SPDX-License-Identifier: Apache-2.0
#include "ci/record/verdict.h"

#include <algorithm>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "ci/record/verification.h"

namespace assay::ci {
namespace {

/// The first reason why work that had to be done was not. Empty if all of it was.
std::string first_gap(const Run& run) {
  for (const auto& build : run.builds) {
    if (build.status == BuildStatus::not_run ||
        (build.status == BuildStatus::unavailable && run.start.strict)) {
      return "build " + build.name + " did not run: " + build.reason;
    }
  }
  for (const auto& result : run.results) {
    if (result.outcome == Outcome::not_run && (!result.unmet_needs || run.start.strict)) {
      return (result.test.empty() ? "suite " + result.suite : result.test) +
             " did not run: " + result.reason;
    }
  }
  return {};
}

bool checked_nothing(const Run& run) {
  const bool has_suites = std::ranges::any_of(
      run.start.cells, [](const RunCell& cell) { return !cell.suites.empty(); });
  if (has_suites || !run.results.empty() || !run.start.idle_suites.empty()) {
    return std::ranges::none_of(run.results, [](const Result& result) {
      return has_run(result.outcome) && (!is_failure(result.outcome) || result.quarantine.empty());
    });
  }
  // With no suite at all, a project is a compile check.
  return cells_that_ran(run).empty();
}

const char* why_passed(const Run& run) {
  if (run.results.empty()) {
    return run.start.pack_dir.empty() ? "it builds, and has no suites"
                                      : "it builds, and is packed; nothing was tested";
  }
  if (count_disputes(run) > 0)
    return "nothing failed by its own runner's rules, but see the disputed tests";
  return run.failures.empty() ? "nothing that ran failed"
                              : "only flaky or quarantined tests failed";
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 3> names = {"passed", "failed", "incomplete"};
  return names.at(static_cast<std::size_t>(verdict));
}

bool counts_against(const Failure& failure, const RunStart& start) {
  return !failure.quarantined && ((!failure.flaky && !failure.disputed) || start.strict);
}

std::size_t count_disputes(const Run& run) {
  return static_cast<std::size_t>(std::ranges::count_if(run.failures, [](const Failure& failure) {
    return failure.disputed && !failure.quarantined;
  }));
}

Strings reasons_incomplete(const Run& run) {
  Strings reasons;
  if (run.end.finished.empty()) {
    reasons.emplace_back("the run has not finished: it was killed, or is still going");
  } else if (run.end.interrupted) {
    reasons.emplace_back("the run was interrupted");
  } else if (!run.end.gaps.empty()) {
    reasons.push_back(list_some(run.end.gaps, 5, "; "));
  } else if (auto gap = first_gap(run); !gap.empty()) {
    reasons.push_back(std::move(gap));
  } else if (auto open = reason_not_compared(run); !open.empty()) {
    reasons.push_back(std::move(open));
  }
  if (!run.end.source_changes.empty()) {
    reasons.push_back("the source changed during the run: " + list_some(run.end.source_changes, 3));
  }
  for (const auto& pattern : run.end.unmatched_tests) {
    reasons.push_back("no test matches '" + pattern + "'");
  }
  if (const auto& validation = run.start.validation) {
    if (!validation->not_built.empty())
      reasons.push_back("nothing was built, because " + validation->not_built);
    if (auto gap = reason_incomplete(validation->verification); !gap.empty())
      reasons.push_back(std::move(gap));
  }
  if (reasons.empty() && checked_nothing(run))
    reasons.emplace_back(run.failures.empty() ? "no test ran"
                                              : "only quarantined tests ran, and they failed");
  return reasons;
}

Judgement judge(const Run& run) {
  Counts counts;
  for (const auto& result : run.results) {
    if (result.quarantine.empty()) counts.add(result.outcome);
  }
  const auto failed_builds = std::ranges::count(run.builds, BuildStatus::failed, &Build::status);
  const auto other_failures = std::ranges::count_if(run.failures, [&](const Failure& failure) {
    // A build that failed may have succeeded when the run was resumed.
    return failure.stage != Stage::test && (failure.stage != Stage::build || failed_builds == 0);
  });
  Strings failed;
  if (run.start.validation) failed.push_back(reason_failed(run.start.validation->verification));
  failed.push_back(reason_slower(run));
  std::erase(failed, "");
  const auto add = [&](std::size_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) failed.push_back(count_of(count, noun).append(rest));
  };
  add(static_cast<std::size_t>(failed_builds), "build", " failed");
  add(counts.failures(), "test", " did not pass");
  add(static_cast<std::size_t>(other_failures), "failure", " outside any test");
  add(run.start.strict ? counts.of(Outcome::flaky) : 0, "flaky test", " under --strict");
  add(run.start.strict ? count_disputes(run) : 0, "disputed test", " under --strict");
  if (!failed.empty()) return {.verdict = Verdict::failed, .reason = join(failed, "; ")};

  if (const Strings reasons = reasons_incomplete(run); !reasons.empty()) {
    return {.verdict = Verdict::incomplete, .reason = join(reasons, "; ")};
  }
  const std::string tally = tally_of_timings(run);
  return {.verdict = Verdict::passed,
          .reason = why_passed(run) + (tally.empty() ? "" : "; " + tally)};
}

Judgement judge(const Verification& verification) {
  if (auto reason = reason_failed(verification); !reason.empty())
    return {Verdict::failed, std::move(reason)};
  if (auto reason = reason_incomplete(verification); !reason.empty())
    return {Verdict::incomplete, std::move(reason)};
  const auto count = [&](CheckStatus status) {
    return static_cast<std::size_t>(
        std::ranges::count(verification.checks, status, &CheckResult::status));
  };
  const std::size_t idle = count(CheckStatus::not_run);
  if (idle == verification.checks.size()) return {Verdict::incomplete, "no check ran"};
  std::string reason = count_of(count(CheckStatus::passed), "check") + " passed";
  if (count(CheckStatus::warning) > 0)
    reason += ", " + std::to_string(count(CheckStatus::warning)) + " with warnings";
  if (idle > 0) reason += ", " + std::to_string(idle) + " not run";
  return {Verdict::passed,
          reason + (verification.kind == "checkout" ? "; a checkout is no candidate" : "")};
}

}  // namespace assay::ci
