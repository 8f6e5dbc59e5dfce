// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/run_plan.h"

#include <algorithm>
#include <random>

#include "ci/runner/containers/engine.h"
#include "ci/runner/timing/baseline.h"
#include "ci/runner/variables.h"
#include "matrix/named.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

/// Also knows the secrets that the project file itself hands to builds and tests.
Masker masker_for_work(const matrix::Project& project, const WorkList& work,
                       const Workspace& workspace) {
  Masker masker = masker_for(project, workspace.environment);
  for (const auto& build : work.builds) {
    masker.learn(build.env);
    masker.learn(build.define);
    masker.learn(build.image.args);
  }
  for (const auto& job : work.jobs) {
    const auto cell = matrix::make_lookup(work.matrix, job.cell, workspace.environment, {});
    masker.learn(expand_variables(job.suite.env, [&](std::string_view name) {
      return name.starts_with("matrix.") || name.starts_with("env.") ? cell(name) : Strings();
    }));
  }
  return masker;
}

/// The suites with no job, among those that were selected or among the others.
Strings suites_left_out(const matrix::Project& project, const WorkList& work,
                        const matrix::Selection& selection, bool selected) {
  Strings names;
  for (const auto& suite : project.suites) {
    const auto is_its_job = [&](const Job& job) { return job.suite.name == suite.name; };
    if (contains(selection.suites, suite.name) == selected &&
        std::ranges::none_of(work.jobs, is_its_job)) {
      names.push_back(suite.name);
    }
  }
  return names;
}

void use_tree(WorkList& work, const fs::path& tree) {
  if (!fs::is_directory(tree)) {
    throw UserError(
        {.cause = "--build-dir " + tree.string() + ": there is no such folder",
         .hint = "name a tree that is built, or leave the flag out to have assay build one"});
  }
  if (work.builds.size() > 1) {
    throw UserError(
        {.cause = "--build-dir names one tree, but the selection has " +
                  count_of(work.builds.size(), "build"),
         .hint =
             "say with --cell which cell the tree was built for, and with --suite what to test"});
  }
  for (auto& build : work.builds) build.dir = tree;
}

/// `assay run --pack` builds what the selection would, and tests none of it.
void leave_out_tests(WorkList& work, matrix::Selection& selection) {
  if (work.builds.empty()) {
    throw UserError({.cause = "--pack: the selected cells have no build",
                     .hint = "their suites need no pack, and run without --packed too"});
  }
  work.jobs.clear();
  for (auto& cell : work.cells) cell.suites.clear();
  selection.suites.clear();
  selection.first.clear();
}

/// Gives the names of those that it removed.
Strings keep_builds(matrix::Project& project, const Strings& wanted) {
  Strings others = matrix::names_of(project.builds);
  for (const auto& name : wanted) {
    if (name == "none" || contains(others, name)) continue;
    throw UserError({.cause = "unknown build '" + name + "'",
                     .hint = matrix::suggest(name, project.builds, "builds")});
  }
  std::erase_if(others, [&](const auto& name) { return wanted.empty() || contains(wanted, name); });
  std::erase_if(project.builds, [&](const auto& build) { return contains(others, build.name); });
  return others;
}

void refuse_suites_without_build(const matrix::Project& project, const Strings& demanded,
                                 const Strings& other_builds) {
  for (const auto& suite : project.suites) {
    if (!contains(demanded, suite.name) || !contains(other_builds, suite.build)) continue;
    throw UserError({.cause = "suite '" + suite.name + "' needs a build that is not selected",
                     .hint = "add --build " + suite.build});
  }
}

Strings suites_run_once(const WorkList& work) {
  Strings names;
  for (const auto& job : work.jobs) {
    if (job.suite.once && job.suite.condition.when.matches(matrix::Cell()))
      names.push_back(job.suite.name);
  }
  return names;
}

}  // namespace

std::string random_seed() {
  return std::to_string(std::random_device()() / 2);
}

RunPlan plan_run(const ProjectFile& file, const RunOrder& order, const Workspace& workspace) {
  const matrix::Project& project = file.project;
  if (project.builds.empty() && project.suites.empty()) {
    throw UserError({.place = {.file = file.path},
                     .cause = "the file has nothing to build or test",
                     .hint = "add 'build' or 'suites'"});
  }
  TestChoice tests = order.tests;
  if (tests.seed.empty()) tests.seed = random_seed();
  matrix::Selection selection = matrix::select(project, order.request);
  if (!order.resumes.empty()) selection.first = order.gates;
  matrix::Project planned = project;
  Strings other_builds = keep_builds(planned, order.builds);
  refuse_suites_without_build(project, order.request.suites, other_builds);
  const bool wants_some_packs =
      !order.packed_dir.empty() && !order.request.suites.empty() && order.resumes.empty();
  if (wants_some_packs || (!order.build_dir.empty() && project.builds.size() > 1)) {
    std::erase_if(planned.builds, [&](const matrix::Build& build) {
      return std::ranges::none_of(project.suites, [&](const matrix::Suite& suite) {
        return suite.build == build.name && contains(selection.suites, suite.name);
      });
    });
  }
  WorkList work = plan_work(planned, selection, order.request.suites, workspace, tests);
  if (!order.build_dir.empty()) use_tree(work, order.build_dir);
  if (!order.pack_dir.empty()) leave_out_tests(work, selection);
  work.images = order.images;
  work.pack_dir = order.pack_dir;
  work.packed_dir = order.packed_dir;
  engines_to_try(workspace.environment);  // A wrong name is refused before anything is stored.
  Masker masker = masker_for_work(project, work, workspace);
  RunStart start{.id = short_id({utc_now(), random_seed(), random_seed()}),
                 .project = project.name.empty() ? order.project_name : project.name,
                 .version = order.version,
                 .started = utc_now(),
                 .seed = tests.seed,
                 .test_seed = tests.test_seed,
                 .plan = selection.plan,
                 .test_filter = tests.filter(),
                 .shard = tests.shard.text(),
                 .strict = order.strict,
                 .list_only = tests.list_only,
                 .failed_only = !tests.only.empty() && order.purpose.empty(),
                 .retries = tests.retries.value_or(-1),
                 .build_dir = order.build_dir,
                 .pack_dir = order.pack_dir,
                 .packed_dir = order.packed_dir,
                 .gates = selection.first,
                 .unmapped = order.unmapped,
                 .repro_of = order.repro_of,
                 .purpose = order.purpose,
                 .baseline = order.baseline,
                 .against = order.against ? order.against->name : "",
                 .against_commit = order.against ? order.against->commit : "",
                 .config_path = file.path,
                 .config = masker.mask(file.text),
                 .config_digest = digest_of({file.text}),

                 .machine = workspace.machine,
                 .environment = to_record(workspace.environment, project),
                 .secret_names = secret_names(workspace.environment, project),
                 .referenced = project.env_references,
                 .cells = work.cells,
                 .matrix_cells = matrix::count_cells(project.matrix),
                 .other_suites = suites_left_out(project, work, selection, false),
                 .other_builds = std::move(other_builds),
                 .idle_suites = suites_left_out(project, work, selection, true),
                 .shared_suites = suites_run_once(work),
                 .release_policy = project.release.policy.name,
                 .validation = order.validation};
  return {.start = std::move(start),
          .work = std::move(work),
          .masker = std::move(masker),
          .warnings = order.notes};
}

}  // namespace assay::ci
