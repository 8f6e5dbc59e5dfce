// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/against.h"

#include <algorithm>

#include "ci/investigate/experiment.h"
#include "ci/investigate/revisions.h"
#include "ci/runner/source/history.h"
#include "ci/runner/timing/baseline.h"
#include "ci/runner/variables.h"

namespace assay::ci {
namespace {

[[noreturn]] void refuse_without_benchmarks(const ProjectFile& file) {
  Strings names;
  for (const auto& suite : file.project.suites) {
    if (suite.benchmarking) names.push_back(suite.name);
  }
  throw UserError({.cause = "--against compares benchmarks, but no benchmark suite is selected",
                   .hint = names.empty() ? "add a suite with 'kind: benchmark' to " + file.path
                                         : "choose a plan and cells that have one, or --suite " +
                                               join(names, " --suite ")});
}

/// The candidate's benchmark jobs and their builds. Listing them builds and sets up, and runs none.
Experiment benchmarks_of(const ProjectFile& file, const RunOrder& order,
                         const Workspace& workspace) {
  const RunPlan plan = plan_run(file, order, workspace);
  Experiment experiment{.file = file,
                        .order = {.tests = {.seed = order.tests.seed,
                                            .test_seed = order.tests.test_seed,
                                            .list_only = true},
                                  .purpose = "against",
                                  .project_name = order.project_name,
                                  .version = order.version},
                        .workspace = workspace};
  Strings builds;
  matrix::Request& request = experiment.order.request;
  for (const auto& job : plan.work.jobs) {
    if (!job.suite.benchmarking) continue;
    if (!contains(request.cells, job.cell.id())) request.cells.push_back(job.cell.id());
    experiment.order.tests.only[{job.cell.id(), job.suite.name}];
    builds.push_back(job.suite.build);
  }
  if (builds.empty()) refuse_without_benchmarks(file);
  matrix::Project& project = experiment.file.project;
  std::erase_if(project.builds, [&](const auto& build) { return !contains(builds, build.name); });
  project.plans.clear();
  return experiment;
}

/// A folder outside the repository would be the same on both sides.
void check_sources(const Baseline& baseline) {
  const fs::path tree = fs::canonical(baseline.workspace.state.work_tree());
  for (const auto& build : baseline.work.builds) {
    if (is_within(build.source, tree)) continue;
    throw UserError({.cause = "--against " + baseline.name + ": the source of build " + build.name +
                              " lies outside the repository, so no commit says what it was",
                     .hint = "leave that build out with --suite or --cell"});
  }
}

/// So would a file that a command names by its place in the checkout.
void check_commands(const Baseline& baseline, const fs::path& checkout) {
  const auto is_in_checkout = [&](const matrix::Template::Part& part) {
    return part.text.find(checkout.native() + "/") != std::string::npos;
  };
  for (const auto& job : baseline.work.jobs) {
    for (const auto& word : job.suite.command.words) {
      if (std::ranges::none_of(word.parts, is_in_checkout)) continue;
      throw UserError({.cause = "--against " + baseline.name + ": suite " + job.suite.name +
                                " names a file in " + checkout.native() +
                                ", so both sides would use it",
                       .hint = "give a relative path, or one from ${{ build.dir }}"});
    }
  }
}

void check_builds(const Baseline& baseline) {
  for (const auto& failure : baseline.built.failures) {
    if (failure.stage != Stage::build) continue;
    const fs::path log = baseline.workspace.state.reports(baseline.built.start.id) / failure.log;
    throw WorkError({.cause = "--against " + baseline.name + ": " + subject_of(failure) +
                              " fails at that commit: " + std::string(first_line(failure.message)),
                     .hint = (failure.log.empty() ? "" : "see " + log.string() + ", or ") +
                             "choose a commit that builds with the present project file"});
  }
}

}  // namespace

void hold_against(RunOrder& order, const std::string& revision, const std::string& name,
                  Session& session, const ProjectFile& file, const Workspace& workspace) {
  if (order.tests.seed.empty()) order.tests.seed = random_seed();  // Both sides get the same.
  Experiment experiment = benchmarks_of(file, order, workspace);
  const Repository repository = repository_of(workspace.source);
  Baseline baseline{.name = name, .commit = commit_named(repository, revision, "--against")};
  session.tell({.text = name + " (" + baseline.commit.substr(0, 10) + "), in a work tree",
                .verb = "Baseline"});
  const fs::path top = fs::canonical(repository.root());
  const std::string prefix =
      top == workspace.source ? "" : workspace.source.lexically_relative(top).native();
  try {
    experiment.workspace.source =
        fill_work_tree(session, workspace, source_at(top, prefix, {{"", baseline.commit}}), top);
  } catch (const WorkError& error) {
    throw WorkError({.cause = "--against " + name + ": " + error.problem().cause,
                     .hint = error.problem().hint});
  }
  experiment.workspace.environment = cleaned(workspace.environment, file.project);
  baseline.workspace = experiment.workspace;
  baseline.work = plan_run(experiment.file, experiment.order, experiment.workspace).work;
  check_sources(baseline);
  check_commands(baseline, top);
  baseline.built = experiment.perform(session);
  if (baseline.built.end.interrupted) throw Interrupted();
  check_builds(baseline);
  order.against = std::make_shared<const Baseline>(std::move(baseline));
}

}  // namespace assay::ci
