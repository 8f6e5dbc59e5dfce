// SPDX-License-Identifier: Apache-2.0
#include "release/votes/suggestion.h"

#include <algorithm>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "ci/record/verdict.h"
#include "ci/record/verification.h"

namespace assay::release {
namespace {

/// Why the run cannot stand for the candidate as a whole.
Strings reservations(const ci::Run& run) {
  const ci::Source& source = run.start.source;
  Strings reasons = ci::reasons_incomplete(run);
  if (run.results.empty() && !run.start.other_suites.empty())
    reasons.emplace_back("nothing was tested");
  if (!run.start.test_filter.empty()) reasons.emplace_back("the run was filtered by test");
  if (!run.start.shard.empty()) reasons.push_back("the run was only shard " + run.start.shard);
  if (!source.modified.empty()) {
    reasons.push_back("the source is modified: " + list_some(source.modified, 3));
  }
  if (!source.git_error.empty()) {
    reasons.push_back("it is unknown whether the source is modified: " + source.git_error);
  }
  if (run.start.failed_only && run.start.test_filter.empty())
    reasons.emplace_back("the run had only what failed before");
  if (run.start.validation && !run.start.validation->not_built.empty()) return reasons;
  if (!run.start.build_dir.empty() ||
      std::ranges::none_of(run.builds, ci::is_usable, &ci::Build::status)) {
    reasons.emplace_back("nothing was built");
  }
  return reasons;
}

/// For a Failure or a Timing.
bool is_experimental(const ci::Run& run, const auto& record) {
  const ci::RunCell* cell = ci::find_cell(run, record.cell);
  // A suite that runs once for all cells says nothing of the cell that it happened to run in.
  return cell != nullptr && cell->experimental && !contains(run.start.shared_suites, record.suite);
}

}  // namespace

std::string_view name_of(Vote vote) {
  constexpr std::array<std::string_view, 4> names = {"+1", "-0", "-1", "none"};
  return names.at(static_cast<std::size_t>(vote));
}

Suggestion suggest_vote(const ci::Run& run) {
  ci::Judgement judgement = ci::judge(run);
  if (const auto disputes = ci::count_disputes(run);
      disputes > 0 && judgement.verdict != ci::Verdict::failed) {
    judgement = {
        .verdict = ci::Verdict::failed,
        .reason = count_of(disputes, "test") + " failed in a way that its own runner overlooks"};
  }
  if (judgement.verdict == ci::Verdict::failed) {
    const auto is_excused = [&](const auto& failure) {
      const bool counts =
          ci::counts_against(failure, run.start) || (failure.disputed && !failure.quarantined);
      return !counts || is_experimental(run, failure);
    };
    const bool checks_held =
        !run.start.validation || ci::reason_failed(run.start.validation->verification).empty();
    const auto slowdowns = ci::slowdowns_in(run);
    const bool kept_pace = std::ranges::all_of(
        slowdowns, [&](const ci::Timing* timing) { return is_experimental(run, *timing); });
    if (checks_held && kept_pace && (!run.failures.empty() || !slowdowns.empty()) &&
        std::ranges::all_of(run.failures, is_excused)) {
      return {.vote = Vote::minus_zero,
              .reason = judgement.reason + ", only in experimental cells"};
    }
    return {.vote = Vote::minus_one, .reason = judgement.reason};
  }
  if (const Strings reasons = reservations(run); !reasons.empty()) {
    return {.vote = Vote::none, .reason = join(reasons, "; ")};
  }
  return {.vote = Vote::plus_one, .reason = judgement.reason};
}

}  // namespace assay::release
