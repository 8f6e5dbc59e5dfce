// SPDX-License-Identifier: Apache-2.0
#include "release/validate.h"

#include <algorithm>

#include "ci/runner/variables.h"
#include "matrix/draft/draft.h"
#include "matrix/limits.h"
#include "release/candidate/regressions.h"
#include "release/candidate/unpack.h"
#include "release/checks/check.h"
#include "support/digest.h"
#include "support/encoding.h"
#include "support/input.h"

namespace assay::release {
namespace {

/// Empty if the candidate may be run.
std::string reason_not_to_run(const Candidate& candidate) {
  if (candidate.packages.empty() || !candidate.packages.front().artifact.is_source)
    return "there is no source archive";
  const Package& package = candidate.packages.front();
  if (candidate.kind == Candidate::Kind::tag) return {};
  if (!candidate.keys.ring) return "its signature could not be checked";
  if (!has_good_signature(package, candidate)) return "its signature did not hold";
  if (!has_good_checksum(package, candidate)) return "its checksum did not hold";
  const bool is_sound =
      package.contents->unusable.empty() &&
      std::ranges::all_of(package.contents->defects, [](const ci::Finding& defect) {
        return contains(Strings{"stray_entry", "case_clash", "wrong_format"}, defect.kind);
      });
  return is_sound ? "" : "the archive is not safe to unpack";
}

ci::ProjectFile parse_file(const std::string& bytes) {
  return {.path = "assay.yaml",
          .text = decode_text(bytes),
          .project = matrix::parse_project(bytes, "the candidate's assay.yaml")};
}

bool has_work(const std::optional<ci::ProjectFile>& file) {
  return file && (!file->project.builds.empty() || !file->project.suites.empty());
}

Strings leniencies_of(const matrix::Project& project) {
  Strings lines;
  for (const auto& suite : project.suites) {
    const std::string owner = "suite " + suite.name + ": ";
    for (const auto& entry : suite.quarantine)
      lines.push_back(printable(owner + entry.test + " is quarantined (" + entry.reason + ")"));
    if (!suite.expect_fail.empty())
      lines.push_back(printable(owner + join(suite.expect_fail, ", ") + " must fail"));
    if (suite.retries > 0)
      lines.push_back(owner + "a failed test is retried " +
                      count_of(static_cast<std::size_t>(suite.retries), "time"));
  }
  return lines;
}

ci::ProjectFile choose_file(const fs::path& root, ValidationOrder& order,
                            const ci::Workspace& workspace, ci::Validation& validation) {
  std::optional<ci::ProjectFile> own;
  const fs::path path = root / "assay.yaml";
  const bool prefers_voters = order.insists_on_file && has_work(order.voters_file);
  if (!prefers_voters && fs::is_regular_file(path))
    own = parse_file(read_input(path, matrix::limits::file_bytes));
  if (has_work(own)) {
    validation.own_project_file = true;
    validation.leniencies = leniencies_of(own->project);
    return *own;
  }
  if (has_work(order.voters_file)) return *order.voters_file;
  order.run.notes.emplace_back(
      "the candidate has no assay.yaml, so one was drafted, as by 'assay init'");
  return parse_file(
      matrix::draft_project(root, [&](const Strings& argv) {
        return capture({.argv = argv, .env = workspace.environment, .cwd = "/"}).status == 0;
      }).text);
}

/// The file's own `release` section gives way to the voter's terms.
void apply_terms(const Candidate& candidate, ci::ProjectFile& file, ci::RunOrder& order) {
  const matrix::Release& terms = candidate.terms.release;
  std::string& plan = order.request.plan;
  if (plan.empty()) plan = terms.plan;
  if (const std::string& theirs = file.project.release.plan; plan.empty() && !theirs.empty()) {
    order.notes.push_back("the candidate's own file names the plan '" + theirs +
                          "' for releases; it applies only with --plan or --trust-project-file");
  }
  if (const std::string& theirs = file.project.release.policy.name;
      !theirs.empty() && theirs != candidate.policy.name) {
    order.notes.push_back("the project's file names the policy " + theirs + ", but " +
                          candidate.policy.name + " was applied; pass --policy " + theirs);
  }
  file.project.release = {.policy = {.name = candidate.policy.name},
                          .experimental = terms.experimental};
}

void note_cells_left_out(const matrix::Project& project, const matrix::Request& request,
                         ci::Validation& validation) {
  constexpr std::size_t most_listed = 24;
  const std::vector<matrix::Cell> chosen = matrix::select(project, request).cells;
  for (const auto& axis : project.matrix.axes) {
    for (const auto& value : axis.values) {
      if (std::ranges::none_of(
              chosen, [&](const auto& cell) { return cell.value_of(axis.name) == value.name; })) {
        validation.untried_values.push_back(matrix::to_string({{axis.name, value.name}}));
      }
    }
  }
  if (matrix::count_cells(project.matrix) > chosen.size() + most_listed) return;
  for (const auto& cell : matrix::list_cells(project, {})) {
    if (std::ranges::find(chosen, cell) == chosen.end())
      validation.other_cells.push_back(cell.id());
  }
}

ci::Run record_only(ci::Session& session, const ci::RunOrder& order,
                    const ci::Workspace& workspace) {
  const std::string now = utc_now();
  const ci::RunStart start{
      .id = short_id({now, order.validation->verification.origin,
                      std::to_string(Clock::now().time_since_epoch().count())}),
      .project = order.project_name,
      .version = order.version,
      .started = now,
      .machine = workspace.machine,
      .release_policy = order.validation->verification.policy,
      .validation = order.validation};
  session.store().accept(start);
  session.store().accept(ci::RunEnd{.finished = now});
  session.store().flush();
  workspace.state.mark_latest(start.id);
  return ci::load_run(session.store(), start.id);
}

}  // namespace

ci::Run validate(ci::Session& session, const Candidate& candidate,
                 const ci::Verification& verification, ValidationOrder order, const fs::path& dir,
                 ci::Workspace workspace, const Outside& outside) {
  const auto validation = std::make_shared<ci::Validation>(
      ci::Validation{.verification = verification, .not_built = reason_not_to_run(candidate)});
  order.run.validation = validation;
  order.run.project_name = verification.artifacts.empty()
                               ? verification.tag
                               : std::string(stem_of(verification.artifacts.front().name));
  if (!validation->not_built.empty()) return record_only(session, order.run, workspace);

  const bool is_tag = candidate.kind == Candidate::Kind::tag;
  workspace.source = fs::canonical(is_tag ? dir : unpack(candidate.packages.front(), dir, outside));
  validation->unpacked = workspace.source;
  if (!is_tag) validation->built = verification.artifacts.front().name;
  ci::ProjectFile file;
  try {
    file = choose_file(workspace.source, order, workspace, *validation);
  } catch (const UserError& error) {
    validation->not_built = printable("it is not known how to build it (" +
                                      std::string(error.what()) + "); pass --config FILE");
    return record_only(session, order.run, workspace);
  }
  apply_terms(candidate, file, order.run);
  note_cells_left_out(file.project, order.run.request, *validation);
  if (order.previous) note_previous(*order.previous, *validation);
  // Direct mode trusts time stamps, which two candidates may share.
  workspace.environment["CCACHE_NODIRECT"] = "1";
  workspace.environment.erase("CCACHE_DIRECT");
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE"}) workspace.environment.erase(name);
  ci::add_git_ceiling(workspace.environment, workspace.state.root);
  return session.perform(file, order.run, std::move(workspace));
}

}  // namespace assay::release
