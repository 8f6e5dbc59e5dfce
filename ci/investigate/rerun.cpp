// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/rerun.h"

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "ci/record/verdict.h"

namespace assay::ci {
namespace {

[[noreturn]] void refuse_without_failures(const Run& run) {
  if (!slowdowns_in(run).empty()) {
    throw UserError({.cause = "no test failed in the last run, which found " + reason_slower(run),
                     .hint = "compare them again with --against, and choose them with --test"});
  }
  throw UserError(
      {.cause = "nothing failed in the last run, " + run.start.id, .hint = "leave out --failed"});
}

}  // namespace

void narrow_to_failures(RunOrder& order, const Run& run) {
  if (run.start.validation) {
    throw UserError(
        {.cause = "the last run, " + run.start.id + ", validated a candidate, not this source",
         .hint = "start 'assay validate' again, or 'assay repro ID' for one failure"});
  }
  std::set<std::string> cells;
  std::set<std::string> suites;
  std::set<TestChoice::JobKey> whole;
  for (const auto& failure : run.failures) {
    if (!counts_against(failure, run.start)) continue;
    cells.insert(failure.cell);
    const Strings tests = tests_to_replay(run, failure);
    for (const auto& suite :
         failure.suite.empty() ? find_cell(run, failure.cell)->suites : Strings{failure.suite}) {
      suites.insert(suite);
      order.tests.only[{failure.cell, suite}].insert(tests.begin(), tests.end());
      if (tests.empty()) whole.emplace(failure.cell, suite);
    }
  }
  if (cells.empty()) refuse_without_failures(run);
  // A failure may have kept other tests from running.
  for (const auto& result : run.results) {
    if (result.outcome != Outcome::not_run || result.unmet_needs) continue;
    cells.insert(result.cell);
    suites.insert(result.suite);
    order.tests.only[{result.cell, result.suite}].insert(result.test);
    if (result.test.empty()) whole.emplace(result.cell, result.suite);
  }
  for (const auto& job : whole) order.tests.only[job].clear();
  order.request = {.cells = {cells.begin(), cells.end()}, .suites = {suites.begin(), suites.end()}};
  order.tests.one_batch = true;
  if (order.build_dir.empty() && order.packed_dir.empty()) {
    order.build_dir = run.start.build_dir;
    order.packed_dir = run.start.packed_dir;
  }
  if (order.tests.seed.empty()) {
    order.tests.seed = run.start.seed;
    if (order.tests.test_seed.empty()) order.tests.test_seed = run.start.test_seed;
  }
}

}  // namespace assay::ci
