// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/execute.h"

#include <algorithm>
#include <deque>

#include "ci/runner/builds/build_task.h"
#include "ci/runner/job_runner.h"

namespace assay::ci {
namespace {

void warn_of_idle_expectations(RunContext& context, const std::deque<JobRunner>& runners) {
  std::map<std::pair<std::string, std::string>, bool> used;
  for (const auto& runner : runners) {
    if (!runner.has_listed()) continue;
    for (const auto& pattern : runner.suite().expect_fail) {
      used[{runner.suite().name, pattern}] |= runner.has_test_like(pattern);
    }
  }
  for (const auto& [key, is_used] : used) {
    if (!is_used)
      context.warn("expect_fail '" + key.second + "' matches no test of suite " + key.first);
  }
}

}  // namespace

Strings execute(RunContext& context, EventSink& sink, const std::stop_token& stop) {
  const WorkList& work = context.work();
  const Workspace& workspace = context.workspace();
  std::deque<JobRunner> runners;
  for (const auto& job : work.jobs) runners.emplace_back(context, job);
  const auto start_jobs = [&](std::optional<std::size_t> position, const Build* build) {
    for (std::size_t i = 0; i < work.jobs.size(); ++i) {
      if (work.jobs[i].build == position) runners[i].start(build);
    }
  };

  for (std::size_t position = 0; position < work.builds.size(); ++position) {
    const BuildWork& build = work.builds[position];
    Resources demand = build.requirements.resources;
    demand.cpus = build.jobs > 0 ? build.jobs : workspace.jobs;
    context.scheduler().add(demand, [&, position](Slot& slot) {
      const Build built = perform_build(context, work.builds[position], slot);
      start_jobs(position, &built);
    });
  }
  start_jobs(std::nullopt, nullptr);

  const TempDir scratch(workspace.state.scratch());
  context.scheduler().run(workspace.launcher, scratch.path(), sink, stop);
  if (context.scheduler().has_stopped()) return {};
  warn_of_idle_expectations(context, runners);
  // Where no suite got as far as listing its tests, it is not the pattern that is at fault.
  if (!runners.empty() && std::ranges::none_of(runners, &JobRunner::has_listed)) return {};
  return context.filter().unmatched();
}

}  // namespace assay::ci
