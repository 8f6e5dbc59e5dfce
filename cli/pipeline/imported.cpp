// SPDX-License-Identifier: Apache-2.0
#include "cli/pipeline/imported.h"

#include <algorithm>

#include "ci/pipeline/merge.h"
#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "ci/store/transfer.h"
#include "ci/triage/grouping.h"

namespace assay::cli {

ci::Bundle open_bundle(std::string_view bytes, const std::string& name,
                       const Locations& locations) {
  ci::MergeOrder order;
  ci::MergeInput& input = order.inputs.emplace_back(name, ci::read_bundle(bytes, name));
  if (fs::exists(locations.state.database())) {
    ci::Store store(locations.state.database());
    input.is_own = ci::reclaim(input.bundle, store);
  }
  ci::Bundle bundle = ci::merge(std::move(order));
  ci::group_failures(bundle.run);
  return bundle;
}

std::string failure_named(const ci::Run& run, const std::string& wanted, const std::string& name) {
  if (run.groups.empty())
    throw UserError({.place = {.file = name},
                     .cause = "it has no failure",
                     .hint = "'assay merge' shows what a bundle holds"});
  const std::string start = to_lower(wanted);
  Strings matches;
  Strings known;
  for (const auto& group : run.groups) {
    const ci::Failure& first = *ci::find_failure(run, group.failures.front());
    if (wanted.empty() && !first.infrastructure && ci::counts_against(first, run.start))
      return first.id;
    if (group.id.starts_with(start)) matches.push_back(first.id);
    known.push_back(first.id + " (" + ci::subject_of(first) + ")");
  }
  if (wanted.empty()) return matches.front();
  for (const auto& failure : run.failures) {
    if (failure.test == wanted || ci::subject_of(failure) == wanted) return failure.id;
    if (failure.id.starts_with(start) && !contains(matches, failure.id))
      matches.push_back(failure.id);
  }
  if (matches.size() == 1) return matches.front();
  throw UserError(
      {.place = {.file = name},
       .cause =
           (matches.empty() ? "no failure is named '" : "several ids start with '") + wanted + "'",
       .hint = "it has " + list_some(known, 5)});
}

}  // namespace assay::cli
