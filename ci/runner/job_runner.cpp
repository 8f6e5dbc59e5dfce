// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/job_runner.h"

#include <algorithm>

#include "ci/runner/batch_runner.h"
#include "ci/runner/step_choice.h"

namespace assay::ci {

JobRunner::JobRunner(RunContext& context, const Job& job, std::function<void()> on_done)
    : context_(context),
      setting_(context, job),
      report_(context, setting_),
      kind_(find_suite_kind(job.suite.kind)),
      on_done_(std::move(on_done)) {}

Scheduler::Task JobRunner::task(Demand demand, std::function<Tasks(Slot&)> work) {
  ++open_tasks_;
  return {.demand = std::move(demand), .work = [this, work = std::move(work)](Slot& slot) {
            // The visit ends first, so that the next task can have its assay-trace.
            Tasks next = work(Visit(container_, slot).slot());
            context_.scheduler().add(std::move(next));
            if (--open_tasks_ > 0) return;
            setting_.services().end();
            on_done_();
          }};
}

void JobRunner::give_up(const std::string& reason, bool unmet_needs) {
  report_.without_attempt("", Outcome::not_run, reason, unmet_needs);
  on_done_();
}

void JobRunner::start(const Build* build) {
  for (const auto& entry : suite().quarantine) {
    if (!setting_.has_ended(entry)) continue;
    context_.warn("the quarantine of " + entry.test + " in suite " + suite().name + " ended on " +
                  entry.until);
  }
  if (build && !is_usable(build->status)) {
    give_up(build->reason, build->status == BuildStatus::unavailable);
    return;
  }
  if (build) setting_.set_build(*build);
  // Set-up commands may need all that the tests do.
  const Demand demand = suite().setup.empty() ? Demand() : setting_.demand();
  context_.scheduler().add({task(demand, [this](Slot& slot) { return prepare(slot); })});
}

bool JobRunner::enter_container(const std::stop_token& stop) {
  const Admission admission =
      context_.containers().admit(setting_.image(), setting_.demand().resources, stop);
  container_ = admission.container;
  if (container_) setting_.set_environment(container_->environment());
  if (admission.kind == Admission::Kind::admitted) return true;
  const bool failed = admission.kind == Admission::Kind::failed;
  if (failed) {
    BoundedText excerpt;
    excerpt.append(admission.output);
    report_.failure(
        Stage::setup,
        {.outcome = Outcome::failed, .message = admission.reason, .output = excerpt.text()});
  }
  report_.without_attempt("", Outcome::not_run,
                          failed ? "its image does not build" : admission.reason,
                          admission.kind == Admission::Kind::unavailable);
  return false;
}

bool JobRunner::has_all_it_needs(const Site& site) {
  const std::string unmet = setting_.unmet_needs(site);
  const std::string lacking = unmet.empty() ? setting_.missing_from_pack(site) : unmet;
  if (!lacking.empty()) report_.without_attempt("", Outcome::not_run, lacking, !unmet.empty());
  return lacking.empty();
}

JobRunner::Tasks JobRunner::prepare(Slot& outside) {
  if (outside.stop.stop_requested()) {
    report_.without_attempt("", Outcome::not_run, context_.why_stopped());
    return {};
  }
  if (!enter_container(outside.stop)) return {};
  Visit visit(container_, outside);
  Slot& slot = visit.slot();
  if (!has_all_it_needs(visit.site()) || !set_up(slot)) return {};
  for (auto& program : setting_.programs()) agendas_.push_back({.program = std::move(program)});
  if (agendas_.empty()) {
    report_.without_attempt("", Outcome::not_run, "no file matches " + setting_.each_pattern());
  }
  Tasks tasks;
  for (auto& agenda : agendas_) {
    if (setting_.lists_with_a_process()) {
      tasks.push_back(
          task(setting_.demand(), [this, &agenda](Slot& other) { return list(agenda, other); }));
    } else {
      std::ranges::move(list(agenda, slot), std::back_inserter(tasks));
    }
  }
  return tasks;
}

bool JobRunner::set_up(Slot& slot) {
  for (const auto& command : suite().setup) {
    const Launch launch = setting_.launch_setup(command, slot);
    context_.report(Stage::setup, launch.command);
    Observation seen = launch.observe({});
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

JobRunner::Tasks JobRunner::list(Agenda& agenda, Slot& slot) {
  const Program& program = agenda.program;
  Listing& listing = agenda.listing;
  if (setting_.lists_with_a_process()) {
    const Launch launch = setting_.launch({.program = program, .tmp = slot.scratch}, slot);
    context_.report(Stage::listing, launch.lister.value_or(launch.whole({})));
    listing = kind_.list(launch);
  } else {
    listing.tests = {setting_.only_test_of(program)};
  }
  const std::string who = program.name.empty() ? "the program" : program.name;
  if (is_failure(listing.process.outcome)) {
    read_output(listing.process, {});
    listing.process.message = who + " cannot list its tests: " + listing.process.message;
    report_.failure(Stage::listing, std::move(listing.process));
    report_.without_attempt("", Outcome::not_run, who + " cannot list its tests");
    return {};
  }
  if (listing.process.outcome == Outcome::not_run) {
    report_.without_attempt("", Outcome::not_run, context_.why_stopped());
    return {};
  }
  if (listing.tests.empty() && listing.entries.empty()) {
    report_.without_attempt("", Outcome::not_run, who + " has no tests");
    return {};
  }
  has_listed_ = true;
  listing.process = {};
  agenda.steps = choose_steps(context_, setting_, program, listing);
  for (auto& entry : listing.entries) Strings().swap(entry.tests);  // The steps have them now.
  const StepOrder& order = agenda.order.emplace(agenda.steps);
  for (const std::size_t position : order.stuck()) {
    const Step& step = agenda.steps[position];
    if (step.is_silent) continue;
    report_.without_attempt(setting_.name_of(program, step.tests[0]), Outcome::not_run,
                            "its dependencies form a circle");
  }
  return tasks_for(agenda, order.first());
}

JobRunner::Tasks JobRunner::tasks_for(Agenda& agenda, const std::vector<std::size_t>& steps) {
  Tasks tasks;
  for (const std::size_t position : steps) {
    const Step& step = agenda.steps[position];
    Demand demand = setting_.demand();
    demand.expected = step.expected;
    const bool runs_alone = step.entry->serial || suite().benchmarking;
    demand.resources.cpus =
        std::max(demand.resources.cpus, runs_alone ? context_.workspace().jobs : step.entry->cpus);
    for (const auto& lock : step.entry->locks) demand.locks.push_back("named " + lock);
    if (auto file = setting_.shared_results(agenda.program); !file.empty()) {
      demand.locks.push_back("file " + file);
    }
    tasks.push_back(task(std::move(demand), [this, &agenda, position](Slot& slot) {
      return perform(agenda, position, slot);
    }));
  }
  return tasks;
}

JobRunner::Tasks JobRunner::perform(Agenda& agenda, std::size_t position, Slot& slot) {
  Step& step = agenda.steps[position];
  const std::string& blocker = agenda.order->failed_set_up(position);
  step.is_awaited = agenda.order->is_awaited(position);
  step.after = agenda.order->predecessors(position);
  BatchRunner runner(context_, setting_, agenda.program, step, slot);
  const TestChoice& choice = context_.work().tests;
  if (!blocker.empty()) {
    runner.leave_undone(step.tests, "its set-up, " + blocker + ", did not pass");
  } else if (choice.by_hand) {
    runner.describe();
  } else if (choice.rounds.empty() || runner.is_fixture()) {
    runner.run();
  } else {
    for (const auto& seed : choice.rounds) {
      if (slot.stop.stop_requested()) break;
      BatchRunner(context_, JobSetting(setting_, seed), agenda.program, step, slot).run();
    }
  }
  if (step.listed && !slot.stop.stop_requested()) context_.scheduler().emit(*step.listed);
  step = {.entry = step.entry};  // All that the order still needs of it.
  const std::scoped_lock lock(mutex_);
  return tasks_for(agenda, agenda.order->finish(position, runner.has_failed()));
}

}  // namespace assay::ci
