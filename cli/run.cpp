// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "ci/investigate/rerun.h"
#include "ci/record/verdict.h"
#include "ci/runner/resumption.h"
#include "ci/runner/variables.h"
#include "cli/cell_from.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/formats.h"
#include "reports/gaps.h"
#include "reports/json.h"
#include "reports/previews.h"
#include "reports/terminal.h"

namespace assay::cli {
namespace {

int exit_code_of(const ci::Run& run) {
  if (run.end.interrupted) return exit_interrupted;
  const ci::Verdict verdict = ci::judge(run).verdict;
  if (verdict == ci::Verdict::failed) return exit_subject_failed;
  if (!run.end.unmatched_tests.empty()) return exit_bad_input;
  return verdict == ci::Verdict::passed ? exit_ok : exit_incomplete;
}

std::string reports_line(const fs::path& dir) {
  const fs::path here = fs::current_path();
  Strings files;
  for (const auto& format : reports::all_formats()) files.emplace_back(format.file);
  return (is_within(dir, here) ? dir.lexically_relative(here) : dir).string() + " (" +
         join(files, ", ") + ")";
}

/// The tests go to stdout, and all that kept others from being listed to stderr.
int print_listing(ci::Run run, const Options& options) {
  const auto is_listed = [](const ci::Result& result) { return !result.test.empty(); };
  std::vector<ci::Result> tests;
  std::ranges::copy_if(run.results, std::back_inserter(tests), is_listed);
  std::erase_if(run.results, is_listed);
  Strings gaps = reports::gaps_in_run(run);
  for (const auto& pattern : run.end.unmatched_tests)
    gaps.push_back("no test matches '" + pattern + "'");

  const reports::Style style = style_for(STDERR_FILENO, options);
  print_to_stderr(reports::group_blocks(run, style));
  for (const auto& gap : gaps)
    print_to_stderr(style.status("Not listed", gap, reports::Tone::warning));
  print(options.json ? reports::listing_json(tests, gaps) : reports::listing_text(tests));
  // Judged as a run in which every listed test passed.
  if (!tests.empty()) run.results.push_back({.outcome = ci::Outcome::passed});
  return exit_code_of(run);
}

}  // namespace

int run_command(const Options& options) {
  const Locations locations = locate(options);
  const ci::ProjectFile file = read_project(locations, options);
  ci::RunOrder order = order_with_cell_from(options, locations, file.project);
  const Interrupts interrupts;
  order.project_name = locations.root.filename();
  if (!order.build_dir.empty())
    order.build_dir = fs::weakly_canonical(locations.start / order.build_dir);

  if (options.failed) ci::narrow_to_failures(order, read_stored(locations, "").run);
  if (options.dry_run) {
    const ci::RunPlan plan = ci::plan_run(file, order, make_workspace(locations, options));
    print(options.json ? reports::plan_json(plan) : reports::plan_text(plan));
    return exit_ok;
  }

  reports::Progress progress = make_progress(options);
  ci::Session session(locations.state, progress, interrupts.token());
  if (interrupts.token().stop_requested()) return exit_interrupted;
  ci::Workspace workspace = make_workspace(locations, options);
  if (options.resume) {
    const ci::RunStart earlier = read_stored(locations, "").run.start;
    order = ci::order_to_resume(earlier);
    order.tests.fail_fast = options.order.tests.fail_fast;
    workspace.environment = ci::restored(earlier.environment, workspace.environment, file.project);
  }
  const ci::Run run = session.perform(file, order, std::move(workspace));
  if (run.start.list_only) return print_listing(run, options);
  write_reports(run, locations.state);
  print_either(
      options, [&] { reports::write_run_json(run, print); },
      [&](const reports::Style& style) {
        return reports::summary(run, style) +
               style.status("Reports", reports_line(locations.state.reports(run.start.id)),
                            reports::Tone::plain);
      });
  return exit_code_of(run);
}

}  // namespace assay::cli
