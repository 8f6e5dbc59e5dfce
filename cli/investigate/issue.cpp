// SPDX-License-Identifier: Apache-2.0
#include "cli/investigate/issue.h"

#include "ci/record/queries.h"
#include "ci/runner/variables.h"

namespace assay::cli {
namespace {

/// An empty one, if there is none that can be read.
ci::ProjectFile present_file(const Locations& locations, const Options& options) {
  try {
    return read_project(locations, options);
  } catch (const UserError&) {
    return {};
  }
}

/// Masking may have spoilt the run's own project file, and then the present one must do.
ci::ProjectFile file_of(const ci::RunStart& start, const ci::ProjectFile& present) {
  try {
    return {.project = matrix::parse_project(start.config, start.config_path)};
  } catch (const UserError&) {
    return present;
  }
}

/// What the run recorded stands in place of what is so now.
ci::Survey survey_for(const ci::Failure& failure, const ci::Run& run, const ci::ProjectFile& file,
                      ci::Workspace workspace) {
  const ci::RunStart& start = run.start;
  ci::Survey survey = ci::survey_machine(file.project, workspace);
  if (start.machine.host != survey.machine.host) {
    survey = {.notes = {"the run was on another machine, so only its builds' tools are known"}};
  }
  survey.machine = start.machine;
  survey.memory_available = 0;
  survey.environment = ci::relevant_variables(start.environment, file.project);
  survey.project = start.project;
  survey.commit = start.source.commit;
  survey.modified = start.source.modified.size();
  for (const ci::Build* build : ci::builds_of(run, failure.cell)) {
    for (const auto& [name, version] : build->toolchain) survey.tools[name] = version;
  }
  workspace.environment = ci::restored(start.environment, workspace.environment, file.project);
  try {
    survey.builds = ci::build_options(file, {.cells = {failure.cell}}, workspace);
  } catch (const UserError&) {
    survey.notes.emplace_back("the build's options are no longer known");
  }
  return survey;
}

}  // namespace

std::string write_issue(const Stored& stored, const Locations& locations, const Options& options,
                        const IssueFlags& flags) {
  const ci::Run& run = stored.run;
  if (run.groups.empty()) {
    throw UserError(
        {.cause = "nothing failed in run " + run.start.id + ", so there is no issue to write",
         .hint = "'assay diagnose' describes the machine"});
  }
  const ci::Failure& failure =
      *ci::find_failure(run, stored.failure.empty() ? run.groups[0].failures[0] : stored.failure);
  if (const ci::RunPart* part = ci::part_with(run, failure.id); part != nullptr && part->junit) {
    throw UserError(
        {.cause = "failure " + failure.id + " comes from " + part->name +
                  ", which shows neither source nor machine",
         .hint = "reproduce it first: " + shell_join({"assay", "repro", "--from", part->name})});
  }
  if (flags.disclosure.locals && failure.locals.empty()) {
    throw UserError(
        {.cause = "failure " + failure.id + " has no variables",
         .hint = "'assay repro " + failure.id + " --locals' records a failure that has"});
  }
  const ci::ProjectFile present = present_file(locations, options);
  const ci::Workspace workspace = make_workspace(locations, options);
  ci::Survey survey = survey_for(failure, run, file_of(run.start, present), workspace);
  // Only the user's present file says whom to contact: a candidate's own does not.
  const matrix::Project& own = present.project;
  if (!flags.offline) survey.urls = ci::check_urls(own, workspace.environment, {});
  // A value may have been declared secret only since the run.
  return ci::masker_for(own, workspace.environment)
      .mask(reports::issue_text(failure, run, survey, flags.disclosure));
}

}  // namespace assay::cli
