// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_report.h"

#include "ci/triage/cause.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

/// Text is masked like all else that is kept. Pictures and other binary files are copied.
void copy_masked(const fs::path& from, const fs::path& to, const Masker& masker) {
  constexpr std::uintmax_t largest_masked = std::uintmax_t{64} << 20U;
  if (fs::file_size(from) > largest_masked) {
    fs::create_directories(to.parent_path());
    fs::copy_file(from, to, fs::copy_options::overwrite_existing);
    return;
  }
  const std::string content = read_file(from);
  write_file(to, content.find('\0') == std::string::npos ? masker.mask(content) : content);
}

}  // namespace

void JobReport::without_attempt(const std::string& test, Outcome outcome, const std::string& reason,
                                bool unmet_needs) const {
  context_.scheduler().emit(Result{.cell = setting_.cell(),
                                   .suite = setting_.suite().name,
                                   .test = test,
                                   .outcome = outcome,
                                   .reason = context_.scrub(reason),
                                   .unmet_needs = unmet_needs,
                                   .labels = labels_});
}

Failure JobReport::failure_from(Stage stage, Observation seen, const std::string& seed,
                                int batch) const {
  // A bare exit status says little, and a program's last words usually say why.
  if (const auto lines = split_lines(trim(seen.output)); seen.status_only && !lines.empty()) {
    seen.message += ": " + shorten(context_.scrub(trim(lines.back())), 300);
  }
  return {.stage = stage,
          .cell = setting_.cell(),
          .build = setting_.suite().build,
          .suite = setting_.suite().name,
          .outcome = seen.outcome,
          .signal = std::move(seen.signal),
          .message = seen.message.empty() ? "failed" : std::move(seen.message),
          .seeds = setting_.seeds_with(seed, std::move(seen.seeds)),
          .test_seed = seed,
          .run_seed = setting_.round(),
          .frames = std::move(seen.frames),
          .threads = std::move(seen.threads),
          .locals = std::move(seen.locals),
          .note = std::move(seen.note),
          .output = std::move(seen.output),
          .batch = batch};
}

void JobReport::failure(Stage stage, Observation seen, int batch) const {
  context_.report(failure_from(stage, std::move(seen), "", batch), setting_.build_dir());
}

void JobReport::leaks(const std::string& who, const Observation& seen) const {
  if (seen.leaked == 0 || seen.outcome == Outcome::timed_out) return;
  context_.warn(who + " of suite " + setting_.suite().name +
                " left processes running, which were killed" +
                (seen.outcome == Outcome::passed && !seen.note.empty() ? "; " + seen.note : ""));
}

Failure JobReport::failure_of_test(const std::vector<Trial>& trials, std::size_t deciding) const {
  const Trial& trial = trials[deciding];
  Failure failure = failure_from(Stage::test, trial.seen, trial.seed, trial.batch);
  if (deciding == 0 && trial.had_company && trials.size() > 1 &&
      trials[1].seen.outcome != Outcome::not_run) {
    const Observation& alone = trials[1].seen;
    failure.passes_alone = !is_failure(alone.outcome);
    // With only a module seed, what a test draws depends on the tests before it.
    const bool drew_other_numbers =
        setting_.suite().module_seed && trial.seed.empty() && alone.message != trial.seen.message;
    failure.needs_batch =
        alone.outcome != trial.seen.outcome || drew_other_numbers ||
        cause_of(failure_from(Stage::test, alone, "", 0)).id != cause_of(failure).id;
  }
  failure.test = trial.name;
  for (const auto& test : after_) failure.after.push_back(setting_.name_of({}, test));
  const bool may_be_flaky = setting_.retries() > 0 || trials[0].seen.doubt == Doubt::rules;
  failure.flaky = may_be_flaky && trials.back().seen.outcome == Outcome::passed;
  if (trial.seen.ruled && !failure.flaky) {
    failure.disputed = true;
    failure.note =
        setting_.suite().kind + "'s rules say that it " + std::string(name_of(*trial.seen.ruled));
  }
  return failure;
}

bool JobReport::result(const std::vector<Trial>& trials, std::size_t deciding) const {
  const Trial& trial = trials.at(deciding);
  Result result{.cell = setting_.cell(),
                .suite = setting_.suite().name,
                .test = trial.name,
                .outcome = trial.seen.outcome,
                .expected_failure = trial.expected_failure,
                .quarantine = setting_.quarantine_of(trial.name),
                .artifacts = trial.artifacts,
                .labels = labels_,
                .nanoseconds = trials.back().seen.nanoseconds};
  for (const auto& each : trials) {
    if (each.seen.outcome == Outcome::not_run) continue;
    result.attempts.push_back({.outcome = each.seen.outcome,
                               .seeds = setting_.seeds_with(each.seed, each.seen.seeds),
                               .duration = each.seen.duration,
                               .batch = each.batch,
                               .machine = context_.workspace().machine.host});
  }
  if (is_failure(result.outcome) || result.outcome == Outcome::flaky) {
    Failure failure = failure_of_test(trials, deciding);
    failure.quarantined = !result.quarantine.empty();
    if (result.outcome == Outcome::flaky) {  // Its own runner has tried it again.
      failure.flaky = true;
      failure.outcome = Outcome::failed;
    }
    if (failure.flaky) result.outcome = Outcome::flaky;
    if (failure.disputed) result.outcome = trial.seen.ruled.value_or(result.outcome);
    if (result.outcome == Outcome::skipped) result.reason = failure.note;
    result.failure = context_.report(std::move(failure), setting_.build_dir());
  } else if (!has_run(result.outcome)) {
    result.reason = shorten(context_.scrub(first_line(trial.seen.message)), 500);
    if (result.reason.empty()) {
      result.reason =
          result.outcome == Outcome::skipped ? "the test gave no reason" : context_.why_stopped();
    }
  }
  const bool has_no_excuse = is_failure(result.outcome) && result.quarantine.empty();
  context_.scheduler().emit(std::move(result));
  return has_no_excuse;
}

Strings JobReport::keep_artifacts(const std::string& test, const fs::path& tmp) const {
  const fs::path folder =
      "artifacts" / fs::path(short_id({setting_.cell(), setting_.suite().name, test}));
  Strings kept;
  for (const auto& pattern : setting_.suite().artifacts) {
    for (const auto& path : expand_glob(escape_glob(tmp.native()) + "/" + pattern)) {
      std::error_code error;
      if (!fs::is_regular_file(path, error) || !is_within(fs::canonical(path, error), tmp))
        continue;
      if (access(path.c_str(), R_OK) != 0) {
        context_.warn("an artifact of " + test + " cannot be read: " + path.filename().string());
        continue;
      }
      const std::string name = folder / path.lexically_relative(tmp);
      if (contains(kept, name)) continue;
      copy_masked(path, context_.report_dir() / name, context_.masker());
      kept.push_back(name);
    }
  }
  return kept;
}

}  // namespace assay::ci
