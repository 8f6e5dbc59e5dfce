// SPDX-License-Identifier: Apache-2.0
#include "ci/record/verdict.h"
#include "cli/console.h"
#include "cli/locations.h"
#include "reports/formats.h"
#include "reports/json.h"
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

}  // namespace

int run_command(const Options& options) {
  const Interrupts interrupts;
  const Locations locations = locate(options);
  const ci::ProjectFile file = read_project(locations, options);
  ci::RunOrder order = options.order;
  order.project_name = locations.root.filename();

  reports::Progress progress = make_progress(options);
  ci::Session session(locations.state, progress, interrupts.token());
  if (interrupts.token().stop_requested()) return exit_interrupted;
  const ci::Run run = session.perform(file, order, make_workspace(locations, options));
  write_reports(run, locations.state);
  print_either(
      options, [&] { return reports::run_json(run); },
      [&](const reports::Style& style) {
        return reports::summary(run, style) +
               style.status("Reports", reports_line(locations.state.reports(run.start.id)),
                            reports::Tone::plain);
      });
  return exit_code_of(run);
}

}  // namespace assay::cli
