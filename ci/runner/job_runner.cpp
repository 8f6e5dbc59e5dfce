// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_runner.h"

#include <set>

#include "ci/runner/batching.h"

namespace assay::ci {
namespace {

constexpr const char* interrupted = "the run was interrupted";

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
    if (context_.selects(setting_.name_of(program, test))) chosen.push_back(test);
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
    trial.seed = setting_.seed_in(trial.seen.output);
    if (trial.seed.empty()) trial.seed = seed;
    trial.expected_failure = setting_.expects_failure(trial.name) && apply_expect_fail(trial.seen);
    if (tmp) trial.artifacts = report_.keep_artifacts(trial.name, tmp->path());
    on_trial(std::move(trial));
  });
  read_output(outside, setting_.suite().fail_on);
  return outside;
}

void JobRunner::run_batch(const Program& program, Strings tests, Slot& slot) {
  while (!tests.empty()) {
    Batch batch{.cell = setting_.cell(), .suite = setting_.suite().name};
    for (const auto& test : tests) batch.tests.push_back(setting_.name_of(program, test));
    const std::string seed = setting_.seed_for(batch.tests[0]);
    const int id = tests.size() > 1 && !slot.stop.stop_requested() ? context_.report(batch) : 0;

    std::set<std::string> reached;
    bool explains_status = false;
    Observation outside = run_process(program, tests, seed, slot, [&](Trial trial) {
      const bool had_company = !reached.empty();
      reached.insert(trial.seen.test);
      trial.batch = id;
      const bool failed = is_failure(trial.seen.outcome);
      explains_status = explains_status || failed || trial.expected_failure;
      if (trial.seen.doubtful || (failed && had_company)) {
        add_task([this, program, trial](Slot& other) { try_alone(program, trial, other); });
      } else {
        report_.result({trial});
      }
    });
    if (is_failure(outside.outcome) && !(outside.status_only && explains_status)) {
      report_.failure(Stage::program, std::move(outside), id);
    }

    std::erase_if(tests, [&](const auto& test) { return reached.contains(test); });
    if (reached.empty() || slot.stop.stop_requested()) break;
  }
  for (const auto& test : tests) {
    report_.without_attempt(
        setting_.name_of(program, test), Outcome::not_run,
        slot.stop.stop_requested() ? interrupted : "the program failed before it reached the test");
  }
}

void JobRunner::try_alone(const Program& program, const Trial& in_batch, Slot& slot) {
  run_process(program, {in_batch.seen.test}, in_batch.seed, slot, [&](Trial alone) {
    // What the events said stands: a test that did not pass in its batch has not passed. Only where
    // the batch's output was needed, and was in disorder, does the attempt alone decide.
    const Observation& first = in_batch.seen;
    const bool events_say_failed = is_failure(first.outcome) && first.failed_by_events;
    const bool alone_decides =
        first.doubtful && (!events_say_failed || alone.seen.outcome != Outcome::passed);
    report_.result({in_batch, std::move(alone)}, alone_decides ? 1 : 0);
  });
}

}  // namespace assay::ci
