// SPDX-License-Identifier: Apache-2.0
#include "ci/investigate/experiment.h"

#include <algorithm>

#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "ci/record/verification.h"
#include "ci/runner/likeness.h"
#include "ci/runner/outputs.h"
#include "ci/runner/packs/pack_task.h"
#include "ci/runner/source/history.h"
#include "ci/runner/variables.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

/// As the run itself did. The project file of a merged run may be a stranger's.
void exclude_results_of(const RunStart& start, Workspace& workspace) {
  if (!start.parts.empty() || digest_of({start.config}) != start.config_digest) return;
  exclude_results(matrix::parse_project(start.config, start.config_path), start.cells, workspace);
}

Workspace workspace_for(const Inquiry& inquiry) {
  Workspace workspace = inquiry.workspace;
  const std::string& tree = inquiry.run.start.build_dir;
  if (!tree.empty() && !is_within(workspace.source, tree)) workspace.not_source.emplace_back(tree);
  exclude_packs(inquiry.run.start.packed_dir, workspace);
  exclude_results_of(inquiry.run.start, workspace);
  return workspace;
}

/// The root of a project with exactly the recorded source.
fs::path source_for(const Inquiry& inquiry) {
  const RunStart& start = inquiry.run.start;
  const Source& recorded = start.source;
  const Workspace workspace = workspace_for(inquiry);
  for (const auto& [dir, digest] : recorded.outside) {
    if (digest_of_folder(dir, workspace) != digest) {
      throw WorkError(
          {.cause = "the source of that run cannot be restored: " + dir +
                    " has changed, and is no part of the project's files",
           .hint = "put that folder back as it was, or use the failure's 'assay run' line"});
    }
  }
  const bool is_unpacked = start.validation && fs::is_directory(start.validation->unpacked);
  const Snapshot now =
      take_snapshot(is_unpacked ? fs::canonical(start.validation->unpacked) : workspace.source,
                    excluded_paths(workspace));
  if (now.source.digest == recorded.digest && now.source.commit == recorded.commit) {
    return fs::canonical(now.top / recorded.prefix);
  }
  inquiry.session.tell({.text = "the source has moved on; restoring that run's in " +
                                workspace.state.work_tree().string()});
  return fill_work_tree(inquiry.session, workspace, recorded, now.top);
}

ProjectFile project_for(const RunStart& start, const fs::path& root, const fs::path& own_root) {
  std::string text = start.config;
  for (const auto& dir : {root, own_root}) {
    if (digest_of({text}) == start.config_digest) break;
    // It held a secret, which was masked.
    text = decode_text(try_read_file(dir / start.config_path).value_or(""));
  }
  if (digest_of({text}) != start.config_digest) {
    throw WorkError({.cause = start.config_path + " has changed, and since it held a secret, " +
                              "no exact copy was kept",
                     .hint = "put the file back as it was, or use the failure's 'assay run' line"});
  }
  return {.path = start.config_path,
          .text = text,
          .project = matrix::parse_project(text, start.config_path)};
}

/// A build whose source lies outside the project stays there when the project moves to the work
/// tree.
void pin_outside_sources(matrix::Project& project, const Run& original, const Failure& failure) {
  for (const Build* build : builds_of(original, failure.cell)) {
    if (build->name == failure.build && !build->source.empty()) {
      project.builds.at(0).source = matrix::Template{.parts = {{.text = build->source}}};
    }
  }
}

/// How often the work ran to its end: once for each round.
int rounds_completed(const Run& run, const Failure& original) {
  if (original.stage == Stage::build) {
    return std::ranges::any_of(run.builds, is_usable, &Build::status) ? 1 : 0;
  }
  std::map<std::string_view, int> counts;
  int most = 0;
  for (const auto& result : run.results) {
    if (has_run(result.outcome) && (original.test.empty() || result.test == original.test))
      most = std::max(most, ++counts[result.test]);
  }
  return most;
}

std::string why_not_run(const Run& run, const Failure& original) {
  for (const auto& failure : run.failures) {
    if (failure.stage != Stage::test)
      return subject_of(failure) + " failed: " + std::string(first_line(failure.message));
  }
  if (contains(run.end.unmatched_tests, original.test)) return "there is no such test";
  const auto gap = std::ranges::find_if_not(run.results, has_run, &Result::outcome);
  return gap != run.results.end() ? gap->reason : judge(run).reason;
}

}  // namespace

void Experiment::aim_at(const std::string& cell, const std::string& suite, const Strings& tests) {
  order.request = {.cells = {cell}};
  order.tests.only = {{{cell, suite}, {tests.begin(), tests.end()}}};
  order.tests.one_batch = !tests.empty();
}

fs::path fill_work_tree(Session& session, const Workspace& workspace, const Source& source,
                        const fs::path& top) {
  const fs::path tree = workspace.state.work_tree();
  restore_source(source, top, session.store(), tree);
  if (!fs::is_directory(tree / source.prefix)) {
    throw WorkError({.cause = "the project's folder, " + source.prefix + ", is not in that commit",
                     .hint = "name a commit that has it"});
  }
  return fs::canonical(tree / source.prefix);
}

void narrow(matrix::Project& project, const std::string& build, const std::string& suite) {
  std::erase_if(project.builds, [&](const auto& each) { return each.name != build; });
  std::erase_if(project.suites, [&](const auto& each) { return each.name != suite; });
  project.plans.clear();
  for (auto& each : project.suites) each.quarantine.clear();
}

Experiment stage_at(const Inquiry& inquiry, const std::string& purpose, const fs::path& root) {
  const RunStart& start = inquiry.run.start;
  const Failure& failure = inquiry.failure;
  const Strings tests = tests_to_replay(inquiry.run, failure);
  Experiment experiment{
      .file = project_for(start, root, inquiry.workspace.source),
      // One test seed for a whole batch would change what the tests before this one do.
      .order = {.tests = {.seed = failure.run_seed.empty() ? start.seed : failure.run_seed,
                          .test_seed = tests.size() == 1 ? failure.test_seed : start.test_seed,
                          .retries = 0},
                .build_dir = start.build_dir,
                .packed_dir = start.packed_dir,
                .images = inquiry.run.end.images,
                .repro_of = failure.id,
                .purpose = purpose,
                .project_name = start.project,
                .version = inquiry.version},
      .workspace = workspace_for(inquiry)};
  experiment.aim_at(failure.cell, failure.suite, tests);

  matrix::Project& project = experiment.file.project;
  Workspace& workspace = experiment.workspace;
  workspace.source = root;
  workspace.environment = restored(start.environment, workspace.environment, project);
  narrow(project, failure.build, failure.suite);
  if (is_within(root, workspace.state.work_tree())) {
    pin_outside_sources(project, inquiry.run, failure);
    if (!start.source.in_git) add_git_ceiling(workspace.environment, workspace.state.root);
  }
  return experiment;
}

Experiment restage(const Inquiry& inquiry, const std::string& purpose) {
  return stage_at(inquiry, purpose, source_for(inquiry));
}

Evidence weigh(const Run& run, const Failure& original, bool any_cause) {
  Evidence evidence;
  for (const auto& failure : run.failures) {
    if (failure.stage != original.stage || failure.test != original.test) continue;
    if (have_one_cause(failure, original) || (any_cause && !failure.infrastructure)) {
      ++evidence.same;
    } else {
      ++evidence.other;
      evidence.reason = "it fails in another way: " + shorten(first_line(failure.message), 200);
    }
  }
  evidence.passed = std::max(0, rounds_completed(run, original) - evidence.same - evidence.other);
  if (evidence.same + evidence.other + evidence.passed == 0)
    evidence.reason = why_not_run(run, original);
  return evidence;
}

}  // namespace assay::ci
