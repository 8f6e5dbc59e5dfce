// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_runner.h"

#include <algorithm>

#include "ci/runner/batching.h"

namespace assay::ci {
namespace {

constexpr const char* interrupted = "the run was interrupted";

/// What a batch showed stands, however the test does alone, except on the point that was in doubt.
bool is_decided_alone(const Trial& in_batch, const Trial& alone) {
  switch (in_batch.seen.doubt) {
    case Doubt::output:
      return in_batch.seen.outcome == Outcome::passed && alone.seen.by_output;
    case Doubt::skip_or_fail:
      return alone.seen.outcome == Outcome::skipped || alone.seen.outcome == Outcome::not_run;
    case Doubt::events:
      return true;
    case Doubt::none:
      break;
  }
  return false;
}

}  // namespace

JobRunner::JobRunner(RunContext& context, const Job& job)
    : context_(context),
      setting_(context, job),
      report_(context, setting_),
      kind_(find_suite_kind(job.suite.kind)) {}

void JobRunner::add_task(Scheduler::Task task) {
  context_.scheduler().add(setting_.requirements().resources, std::move(task));
}

void JobRunner::start(const Build* build) {
  if (build && !is_usable(build->status)) {
    report_.without_attempt("", Outcome::not_run, build->reason,
                            build->status == BuildStatus::unavailable);
    return;
  }
  add_task([this](Slot& slot) {
    if (const std::string lacking = setting_.unmet_needs(); !lacking.empty()) {
      report_.without_attempt("", Outcome::not_run, lacking, true);
      return;
    }
    if (!set_up(slot)) return;
    const auto programs = setting_.programs();
    if (programs.empty()) {
      report_.without_attempt("", Outcome::not_run, "no file matches " + setting_.each_pattern());
    }
    for (const auto& program : programs) {
      add_task([this, program](Slot& other) { list(program, other); });
    }
  });
}

bool JobRunner::set_up(Slot& slot) {
  for (const auto& command : setting_.suite().setup) {
    Observation seen = setting_.launch_setup(command, slot).observe({});
    warn_of_leaks("the set-up", seen);
    if (seen.outcome == Outcome::passed) continue;
    const bool failed = is_failure(seen.outcome);
    read_output(seen, {});
    if (failed) report_.failure(Stage::setup, std::move(seen));
    report_.without_attempt("", Outcome::not_run, failed ? "its set-up failed" : interrupted);
    return false;
  }
  return true;
}

void JobRunner::list(const Program& program, Slot& slot) {
  Listing listing = kind_.list(setting_.launch({.program = program, .tmp = slot.scratch}, slot));
  const std::string who = program.name.empty() ? "the program" : program.name;
  if (is_failure(listing.process.outcome)) {
    read_output(listing.process, {});
    listing.process.message = who + " cannot list its tests: " + listing.process.message;
    report_.failure(Stage::listing, std::move(listing.process));
    report_.without_attempt("", Outcome::not_run, who + " cannot list its tests");
  } else if (listing.process.outcome == Outcome::not_run) {
    report_.without_attempt("", Outcome::not_run, interrupted);
  } else if (listing.tests.empty()) {
    report_.without_attempt("", Outcome::not_run, who + " has no tests");
  } else {
    has_listed_ = true;
    schedule(program, listing);
  }
}

void JobRunner::schedule(const Program& program, const Listing& listing) {
  const std::set<std::string> disabled(listing.disabled.begin(), listing.disabled.end());
  Strings chosen;
  Strings to_run;
  for (const auto& test : listing.tests) {
    const std::string name = setting_.name_of(program, test);
    if (context_.selects(name)) chosen.push_back(test);
    for (const auto& pattern : suite().expect_fail) {
      const std::scoped_lock lock(mutex_);
      if (glob_match(pattern, name)) used_patterns_.insert(pattern);
    }
  }
  context_.scheduler().emit(TestsListed{.count = chosen.size()});
  for (auto& test : chosen) {
    if (disabled.contains(test)) {
      report_.without_attempt(setting_.name_of(program, test), Outcome::skipped, "disabled");
    } else {
      to_run.push_back(std::move(test));
    }
  }
  std::vector<Strings> batches;
  if (!setting_.can_batch()) {
    for (const auto& test : to_run) batches.push_back({test});
  } else if (!context_.work().tests.replay.empty()) {
    batches = {to_run};
  } else {
    batches = cut_into_batches(to_run);
  }
  for (auto& batch : batches) {
    add_task([this, program, tests = std::move(batch)](Slot& slot) mutable {
      run_batch(program, std::move(tests), slot);
    });
  }
}

Observation JobRunner::run_process(const Program& program, const Strings& tests,
                                   const std::string& seed, Slot& slot, const OnTrial& on_trial) {
  const std::string name = tests.size() == 1 ? setting_.name_of(program, tests[0]) : "";
  std::optional<TempDir> tmp;
  if (setting_.uses_tmp()) tmp.emplace(slot.scratch);
  const Launch launch = setting_.launch(
      {.program = program, .name = name, .seed = seed, .tmp = tmp ? tmp->path() : ""}, slot);
  Observation outside = kind_.attempt(launch, tests, [&](Observation seen) {
    Trial trial{.name = setting_.name_of(program, seen.test), .seen = std::move(seen)};
    read_output(trial.seen, setting_.suite().fail_on);
    warn_of_leaks(trial.name, trial.seen);
    trial.seed = setting_.seed_in(trial.seen.output);
    if (trial.seed.empty()) trial.seed = seed;
    trial.expected_failure = setting_.expects_failure(trial.name) && apply_expect_fail(trial.seen);
    if (tmp) trial.artifacts = report_.keep_artifacts(trial.name, tmp->path());
    on_trial(std::move(trial));
  });
  read_output(outside, setting_.suite().fail_on);
  warn_of_leaks("a batch", outside);
  return outside;
}

void JobRunner::warn_of_leaks(const std::string& who, const Observation& seen) {
  if (seen.leaked == 0 || seen.outcome == Outcome::timed_out) return;
  context_.warn(who + " of suite " + suite().name + " left processes running, which were killed" +
                (seen.outcome == Outcome::passed && !seen.note.empty() ? "; " + seen.note : ""));
}

void JobRunner::run_batch(const Program& program, Strings tests, Slot& slot) {
  for (std::size_t before = 0; tests.size() != before && !slot.stop.stop_requested();) {
    before = tests.size();
    tests = run_once(program, tests, slot);
    if (tests.empty()) return;
  }
  for (const auto& test : tests) {
    report_.without_attempt(
        setting_.name_of(program, test), Outcome::not_run,
        slot.stop.stop_requested() ? interrupted : "the program failed before it reached the test");
  }
}

Strings JobRunner::run_once(const Program& program, const Strings& tests, Slot& slot) {
  Batch batch{.cell = setting_.cell(), .suite = suite().name};
  for (const auto& test : tests) batch.tests.push_back(setting_.name_of(program, test));
  const std::string seed = setting_.seed_for(batch.tests[0]);
  const int id = tests.size() > 1 ? context_.report(std::move(batch)) : 0;

  std::set<std::string> reached;
  std::vector<Trial> open;
  bool has_failure = false;
  bool has_expected_failure = false;
  const auto tally = [&](const Trial& trial) {
    has_failure = has_failure || is_failure(trial.seen.outcome);
    has_expected_failure = has_expected_failure || trial.expected_failure;
  };
  Observation outside = run_process(program, tests, seed, slot, [&](Trial trial) {
    const bool had_company = !reached.empty();
    reached.insert(trial.seen.test);
    trial.batch = id;
    if (trial.seen.doubt != Doubt::none || (is_failure(trial.seen.outcome) && had_company)) {
      open.push_back(std::move(trial));
    } else {
      tally(trial);
      report_.result({trial});
    }
  });

  std::vector<std::vector<Trial>> seemingly_skipped;
  for (auto& trial : open) {
    Trial alone = try_alone(program, trial, slot);
    const std::size_t deciding = is_decided_alone(trial, alone) ? 1 : 0;
    std::vector<Trial> trials = {std::move(trial), std::move(alone)};
    if (deciding == 1 && trials[0].seen.doubt == Doubt::skip_or_fail) {
      seemingly_skipped.push_back(std::move(trials));
    } else {
      tally(trials[deciding]);
      report_.result(trials, deciding);
    }
  }
  // GoogleTest exits with 1 for a failed test. Another status may be a wrapper's, such as
  // valgrind's.
  const bool is_explained = has_failure || (has_expected_failure && outside.exit_code == 1);
  const bool has_bad_status = outside.status_only && !is_explained;
  // Tests that skip when alone did fail in the batch, if nothing else accounts for its status.
  for (const auto& trials : seemingly_skipped) report_.result(trials, has_bad_status ? 0 : 1);
  if (outside.status_only ? has_bad_status && seemingly_skipped.empty()
                          : is_failure(outside.outcome)) {
    report_.failure(Stage::program, std::move(outside), id);
  }

  Strings rest = tests;
  std::erase_if(rest, [&](const auto& test) { return reached.contains(test); });
  return rest;
}

Trial JobRunner::try_alone(const Program& program, const Trial& in_batch, Slot& slot) {
  Trial alone;
  run_process(program, {in_batch.seen.test}, in_batch.seed, slot,
              [&](Trial trial) { alone = std::move(trial); });
  return alone;
}

}  // namespace assay::ci
