// SPDX-License-Identifier: Apache-2.0
#include "cli/verdict.h"

#include "cli/console.h"
#include "reports/formats.h"
#include "reports/json.h"
#include "reports/terminal.h"

namespace assay::cli {
namespace {

std::string reports_line(const fs::path& dir) {
  Strings files;
  for (const auto& format : reports::all_formats()) files.emplace_back(format.file);
  return from_here(dir) + " (" + join(files, ", ") + ")";
}

}  // namespace

int exit_code_of(ci::Verdict verdict) {
  if (verdict == ci::Verdict::failed) return exit_subject_failed;
  return verdict == ci::Verdict::passed ? exit_ok : exit_incomplete;
}

int exit_code_of(const ci::Run& run) {
  if (run.end.interrupted) return exit_interrupted;
  const int code = exit_code_of(ci::judge(run).verdict);
  return code == exit_subject_failed || run.end.unmatched_tests.empty() ? code : exit_bad_input;
}

int print_verdict(const ci::Run& run, const Options& options, const ci::StateDir& state) {
  print_either(
      options, [&] { reports::write_run_json(run, print); },
      [&](const reports::Style& style) {
        return reports::summary(run, style) +
               style.status("Reports", reports_line(state.reports(run.start.id)),
                            reports::Tone::plain);
      });
  if (!run.end.unmatched_tests.empty()) {
    print_to_stderr(
        "hint: give --test a whole name, or a pattern with *; 'assay run --list' names the "
        "tests\n");
  }
  return exit_code_of(run);
}

}  // namespace assay::cli
