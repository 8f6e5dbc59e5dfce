// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_runner.h"

#include <algorithm>

#include "ci/runner/batch_runner.h"
#include "ci/runner/batching.h"

namespace assay::ci {

JobRunner::JobRunner(RunContext& context, const Job& job)
    : context_(context),
      setting_(context, job),
      report_(context, setting_),
      kind_(find_suite_kind(job.suite.kind)) {}

void JobRunner::add_task(Scheduler::Task task) {
  context_.scheduler().add(setting_.requirements().resources, std::move(task));
}

void JobRunner::start(const Build* build) {
  for (const auto& entry : suite().quarantine) {
    if (!setting_.has_ended(entry)) continue;
    context_.warn("the quarantine of " + entry.test + " in suite " + suite().name + " ended on " +
                  entry.until);
  }
  if (build && !is_usable(build->status)) {
    report_.without_attempt("", Outcome::not_run, build->reason,
                            build->status == BuildStatus::unavailable);
    return;
  }
  add_task([this](Slot& slot) {
    if (slot.stop.stop_requested()) {
      report_.without_attempt("", Outcome::not_run, context_.why_stopped());
      return;
    }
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
    report_.leaks("the set-up", seen);
    if (seen.outcome == Outcome::passed) continue;
    const bool failed = is_failure(seen.outcome);
    read_output(seen, {});
    if (failed) report_.failure(Stage::setup, std::move(seen));
    report_.without_attempt("", Outcome::not_run,
                            failed ? "its set-up failed" : context_.why_stopped());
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
    report_.without_attempt("", Outcome::not_run, context_.why_stopped());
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
    if (context_.filter().selects(setting_.cell(), suite().name, name)) chosen.push_back(test);
    for (const auto& pattern : suite().expect_fail) {
      const std::scoped_lock lock(mutex_);
      if (glob_match(pattern, name)) used_patterns_.insert(pattern);
    }
  }
  context_.scheduler().emit(TestsListed{.count = chosen.size()});
  for (auto& test : chosen) {
    if (context_.work().tests.list_only) {
      report_.without_attempt(setting_.name_of(program, test), Outcome::not_run, "only listed");
    } else if (disabled.contains(test)) {
      report_.without_attempt(setting_.name_of(program, test), Outcome::skipped, "disabled");
    } else {
      to_run.push_back(std::move(test));
    }
  }
  std::vector<Strings> batches;
  if (!setting_.can_batch()) {
    for (const auto& test : to_run) batches.push_back({test});
  } else if (context_.work().tests.one_batch && fits_one_batch(to_run)) {
    batches = {to_run};
  } else {
    batches = cut_into_batches(to_run);
  }
  for (auto& batch : batches) {
    add_task([this, program, tests = std::move(batch)](Slot& slot) mutable {
      BatchRunner(context_, setting_, program, slot).run(std::move(tests));
    });
  }
}

}  // namespace assay::ci
