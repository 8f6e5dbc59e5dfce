// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/junit_cell.h"

#include "ci/triage/cause.h"
#include "ci/triage/junit.h"
#include "ci/triage/logs/junit_log.h"
#include "support/digest.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

std::string scrubbed(std::string_view text, const Masker& masker) {
  return masker.mask(printable(text));
}

/// `read` is what triage made of the test, with frames and seeds, if it kept that many failures.
Failure failure_of(const JunitCase& test, const Failure* read, const Masker& masker) {
  Failure failure = read ? *read : Failure{.message = test.message};
  failure.flaky = test.outcome == Outcome::flaky;
  failure.message = shorten(scrubbed(failure.message, masker), 8000);
  failure.output = scrubbed(failure.output, masker);
  for (auto& frame : failure.frames) {
    frame.function = scrubbed(frame.function, masker);
    frame.file = scrubbed(frame.file, masker);
  }
  failure.infrastructure = blames_the_machine(first_line(failure.message));
  return failure;
}

/// Real files get their totals wrong too often for this to decide a verdict.
std::size_t cases_absent_from(std::string_view bytes) {
  static const Regex total(R"re(<testsuites?\s(?:[^>]*\s)?tests=["'](\d+))re");
  const std::string text = decode_text(bytes);
  const auto match = total.first(text);
  std::size_t absent = match ? parse_integer<std::size_t>((*match)[1]).value_or(0) : 0;
  for (auto at = text.find("<testcase"); at != std::string::npos && absent > 0;
       at = text.find("<testcase", at + 1))
    --absent;
  return absent;
}

}  // namespace

MergeInput junit_cell(const std::string& name, const std::string& file, std::string_view bytes,
                      const Masker& masker) {
  const RunCell entry{.cell = {.values = {{"external", name}}},
                      .suites = {printable(fs::path(file).stem().string())}};
  const std::string cell = entry.cell.id();
  const std::string& suite = entry.suites[0];
  MergeInput input{.name = printable(file), .is_junit = true};
  Run& run = input.bundle.run;
  run.start = {.id = short_id({name, std::string(bytes)}),
               .project = name,
               .started = utc_now(),
               .cells = {entry}};
  run.end = {.finished = run.start.started,
             .warnings = {"cell " + cell + " comes from JUnit files, which do not show what " +
                          "source was tested"}};

  if (const std::size_t absent = cases_absent_from(bytes); absent > 0) {
    run.end.warnings.push_back(input.name + " counts " + count_of(absent, "test") +
                               " more than it lists");
  }
  const Triage triage = logs::triage_junit(bytes, file);
  std::map<std::string, const Failure*> read;
  for (const auto& failure : triage.failures) read[failure.test] = &failure;
  for (const JunitCase& test : read_junit(bytes, file)) {
    Result result{.cell = cell,
                  .suite = suite,
                  .test = scrubbed(test.full_name(), masker),
                  .outcome = test.outcome};
    if (is_failure(test.outcome) || test.outcome == Outcome::flaky) {
      Failure failure = failure_of(test, read[test.full_name()], masker);
      failure.id = result.failure = short_id({run.start.id, test.full_name()});
      failure.cell = cell;
      failure.suite = suite;
      failure.test = result.test;
      failure.group = cause_of(failure).id;
      if (!failure.flaky) result.outcome = failure.outcome;
      run.failures.push_back(std::move(failure));
    }
    if (has_run(test.outcome)) {
      result.attempts = {{.outcome = result.outcome, .duration = test.duration}};
    } else {
      result.reason = shorten(scrubbed(first_line(test.message), masker), 500);
      if (result.reason.empty()) result.reason = "the file gives no reason";
    }
    run.results.push_back(std::move(result));
  }
  return input;
}

void tell_junit_suites_apart(std::vector<MergeInput>& inputs) {
  std::map<std::pair<std::string, std::string>, int> uses;
  for (auto& input : inputs) {
    if (!input.is_junit) continue;
    Run& run = input.bundle.run;
    std::string& suite = run.start.cells.at(0).suites.at(0);
    const int use = ++uses[{run.start.cells[0].cell.id(), suite}];
    if (use == 1) continue;
    suite.append("-").append(std::to_string(use));
    for (auto& result : run.results) result.suite = suite;
    for (auto& failure : run.failures) failure.suite = suite;
  }
}

}  // namespace assay::ci
