// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/observation.h"

#include "ci/triage/diagnosis.h"
#include "support/encoding.h"

namespace assay::ci {
namespace {

/// The line of `text` in which `part`, a view into it, starts.
std::string_view line_around(std::string_view text, std::string_view part) {
  const auto at = static_cast<std::size_t>(part.begin() - text.begin());
  const auto start = text.substr(0, at).rfind('\n') + 1;
  return trim(text.substr(start, text.find('\n', at) - start));
}

/// A sanitizer's report always counts. Other errors in the output may have been handled, so they
/// only explain a failure that nothing better locates.
std::optional<Diagnosis> best_diagnosis(const Observation& observation) {
  auto printed = diagnose_test_output(observation.output);
  if (printed && printed->fatal) return printed;
  if (!is_failure(observation.outcome)) return std::nullopt;
  if (auto own = diagnose_test_output(printable(observation.message))) return own;
  if (observation.outcome == Outcome::failed && !observation.frames.empty()) return std::nullopt;
  return printed;
}

void adopt(Observation& observation, Diagnosis diagnosis) {
  observation.status_only = false;
  // What the tracer saw is the better witness of a crash or a hang.
  if (observation.outcome == Outcome::timed_out) return;
  const bool traced = observation.outcome == Outcome::crashed && !observation.frames.empty();
  if (traced && observation.signal != "SIGABRT") return;
  observation.message = std::move(diagnosis.message);
  if (traced) return;
  if (!diagnosis.frames.empty()) {
    observation.frames = std::move(diagnosis.frames);
    observation.note.clear();
  }
  observation.abnormal = observation.abnormal || diagnosis.fatal;
  if (!diagnosis.signal.empty()) observation.signal = std::move(diagnosis.signal);
  const bool crashed =
      observation.outcome == Outcome::crashed || (diagnosis.fatal && !observation.signal.empty());
  observation.outcome = crashed ? Outcome::crashed : Outcome::failed;
}

}  // namespace

Observation observe_ending(const Ending& ending, Duration timeout) {
  Observation seen{.outcome = Outcome::failed,
                   .signal = ending.signal,
                   .frames = ending.frames,
                   .threads = ending.threads,
                   .abnormal = true,
                   .exit_code = ending.exit_code.value_or(0),
                   .leaked = ending.leaked};
  switch (ending.kind) {
    case Ending::Kind::exited:
      if (ending.exit_code == 0) return {.note = ending.detail, .leaked = ending.leaked};
      seen.message = "exited with status " + std::to_string(ending.exit_code.value_or(-1));
      // A shell gives 126 and 127 when it cannot start the program that was to fail.
      seen.abnormal = !ending.signal.empty() || ending.exit_code == 126 || ending.exit_code == 127;
      seen.status_only = true;
      break;
    case Ending::Kind::crashed:
      seen.outcome = Outcome::crashed;
      seen.message = ending.signal.empty() ? "crashed" : "crashed with " + ending.signal;
      seen.note = ending.detail;
      if (ending.out_of_memory) {
        seen.message = "killed by the kernel: out of memory";
        seen.note = "'needs: {memory: ...}' keeps large tests from running side by side";
      }
      break;
    case Ending::Kind::timed_out:
      seen.outcome = Outcome::timed_out;
      seen.message = "timed out after " + format_duration(timeout);
      seen.note = ending.detail;
      if (!ending.threads.empty()) seen.frames = ending.threads.front().frames;
      break;
    case Ending::Kind::interrupted:
      return {.outcome = Outcome::not_run};
    case Ending::Kind::not_started:
      seen.message = ending.detail;
      break;
  }
  return seen;
}

Regex notable_lines(const std::vector<Regex>& fail_on) {
  std::string pattern = R"((?:ERROR|WARNING): \w+Sanitizer|: runtime error: )";
  for (const auto& each : fail_on) pattern += "|(?:" + each.pattern() + ")";
  return Regex(pattern);
}

void read_output(Observation& observation, const std::vector<Regex>& fail_on) {
  if (observation.outcome == Outcome::not_run) return;
  observation.output = printable(observation.output);
  const bool failed = is_failure(observation.outcome);
  if (auto diagnosis = best_diagnosis(observation)) {
    observation.by_output = !failed;
    adopt(observation, std::move(*diagnosis));
    return;
  }
  if (failed && !observation.status_only) return;
  for (const auto& pattern : fail_on) {
    if (const auto match = pattern.first(observation.output)) {
      observation.outcome = Outcome::failed;
      observation.by_output = !failed;
      observation.status_only = false;
      observation.ruled.reset();
      observation.message = "the output matches fail_on '" + pattern.pattern() +
                            "': " + std::string(line_around(observation.output, (*match)[0]));
      return;
    }
  }
}

bool apply_expect_fail(Observation& observation) {
  if (observation.outcome == Outcome::failed && !observation.abnormal) {
    observation.outcome = Outcome::passed;
    return true;
  }
  if (observation.outcome == Outcome::passed) {
    observation.ruled.reset();
    observation.outcome = Outcome::failed;
    observation.message = "it passed, but expect_fail says that it must fail";
  }
  return false;
}

}  // namespace assay::ci
