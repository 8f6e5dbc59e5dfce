// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/batch_runner.h"

#include <set>

namespace assay::ci {
namespace {

/// What a batch showed stands, however the test does alone, except on the point that was in doubt.
bool is_decided_alone(const Trial& in_batch, const Trial& alone) {
  switch (in_batch.seen.doubt) {
    case Doubt::output:
      return in_batch.seen.outcome == Outcome::passed && alone.seen.by_output;
    case Doubt::skip_or_fail:
      return alone.seen.outcome == Outcome::skipped || alone.seen.outcome == Outcome::not_run;
    case Doubt::events:
      return true;
    case Doubt::rules:
      return !is_failure(in_batch.seen.outcome) || alone.seen.outcome != Outcome::passed;
    case Doubt::none:
      break;
  }
  return false;
}

}  // namespace

void BatchRunner::run(Strings tests) {
  while (!tests.empty() && !slot_.stop.stop_requested()) {
    const std::size_t before = tests.size();
    tests = run_once(tests);
    if (tests.size() == before) break;
  }
  const std::string reason = slot_.stop.stop_requested()
                                 ? context_.why_stopped()
                                 : "the program failed before it reached the test";
  for (const auto& test : tests) {
    report_.without_attempt(setting_.name_of(program_, test), Outcome::not_run, reason);
  }
}

Observation BatchRunner::run_process(const Strings& tests, const std::string& seed,
                                     const std::function<void(Trial)>& on_trial) {
  const matrix::Suite& suite = setting_.suite();
  const std::string name = tests.size() == 1 ? setting_.name_of(program_, tests[0]) : "";
  std::optional<TempDir> tmp;
  if (setting_.uses_tmp()) tmp.emplace(slot_.scratch);
  const Launch launch = setting_.launch(
      {.program = program_, .name = name, .seed = seed, .tmp = tmp ? tmp->path() : ""}, slot_);
  Observation outside = find_suite_kind(suite.kind).attempt(launch, tests, [&](Observation seen) {
    Trial trial{.name = setting_.name_of(program_, seen.test), .seen = std::move(seen)};
    read_output(trial.seen, suite.fail_on);
    report_.leaks(trial.name, trial.seen);
    trial.seed = setting_.seed_in(trial.seen.output);
    if (trial.seed.empty()) trial.seed = seed;
    trial.expected_failure = setting_.expects_failure(trial.name) && apply_expect_fail(trial.seen);
    if (tmp) trial.artifacts = report_.keep_artifacts(trial.name, tmp->path());
    on_trial(std::move(trial));
  });
  read_output(outside, suite.fail_on);
  report_.leaks("a batch", outside);
  return outside;
}

Strings BatchRunner::run_once(const Strings& tests) {
  Batch batch{.cell = setting_.cell(), .suite = setting_.suite().name};
  for (const auto& test : tests) batch.tests.push_back(setting_.name_of(program_, test));
  const std::string seed = setting_.seed_for(batch.tests[0]);
  const int id = tests.size() > 1 ? context_.report(std::move(batch)) : 0;

  std::set<std::string> reached;
  std::vector<Trial> open;
  Tally tally;
  Observation outside = run_process(tests, seed, [&](Trial trial) {
    trial.batch = id;
    trial.had_company = !reached.empty();
    reached.insert(trial.seen.test);
    const bool may_change = trial.had_company || setting_.retries() > 0;
    if (trial.seen.doubt != Doubt::none || (is_failure(trial.seen.outcome) && may_change)) {
      open.push_back(std::move(trial));
    } else {
      conclude({std::move(trial)}, 0, tally);
    }
  });
  for (auto& trial : open) follow_up(std::move(trial), tally);
  judge_outside(std::move(outside), id, tally);

  Strings rest = tests;
  std::erase_if(rest, [&](const auto& test) { return reached.contains(test); });
  return rest;
}

void BatchRunner::follow_up(Trial first, Tally& tally) {
  const Strings test = {first.seen.test};
  const std::string seed = first.seed;
  std::vector<Trial> trials = {std::move(first)};
  const auto try_alone = [&] {
    run_process(test, seed, [&](Trial trial) { trials.push_back(std::move(trial)); });
  };
  try_alone();
  const std::size_t deciding = is_decided_alone(trials[0], trials[1]) ? 1 : 0;
  if (deciding == 1 && trials[0].seen.doubt == Doubt::skip_or_fail) {
    tally.seemingly_skipped.push_back(std::move(trials));
    return;
  }
  while (is_failure(trials[deciding].seen.outcome) && is_failure(trials.back().seen.outcome) &&
         std::ssize(trials) <= setting_.retries()) {
    try_alone();
  }
  conclude(trials, deciding, tally);
}

void BatchRunner::conclude(const std::vector<Trial>& trials, std::size_t deciding,
                           Tally& tally) const {
  if (report_.result(trials, deciding)) {
    tally.failure = true;
  } else if (trials[0].expected_failure || is_failure(trials[0].seen.outcome)) {
    tally.excused_failure = true;
  }
}

void BatchRunner::judge_outside(Observation outside, int batch, const Tally& tally) const {
  // GoogleTest exits with 1 for a failed test. Another status may be a wrapper's, as valgrind's is.
  const bool is_explained = tally.failure || (tally.excused_failure && outside.exit_code == 1);
  const bool has_bad_status = outside.status_only && !is_explained;
  // Tests that skip when alone did fail in the batch, if nothing else accounts for its status.
  for (const auto& trials : tally.seemingly_skipped) report_.result(trials, has_bad_status ? 0 : 1);
  if (outside.status_only ? has_bad_status && tally.seemingly_skipped.empty()
                          : is_failure(outside.outcome)) {
    report_.failure(Stage::program, std::move(outside), batch);
  }
}

}  // namespace assay::ci
