// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/timing/contender.h"

#include <algorithm>

#include "ci/runner/job_report.h"

namespace assay::ci {

Contender::Contender(Side side, RunContext& context, const Job& job, Slot& slot,
                     std::string obstacle)
    : side_(side),
      context_(context),
      setting_(context, job),
      slot_(slot),
      obstacle_(std::move(obstacle)) {}

Measured Contender::start(const Program& program, const std::string& own_name) {
  const Admission admission =
      context_.containers().admit(setting_.image(), setting_.demand().resources, slot_.stop);
  if (admission.kind != Admission::Kind::admitted)
    return {.process = {.outcome = Outcome::not_run, .message = admission.reason}};
  if (admission.container) setting_.set_environment(admission.container->environment());
  Visit visit(admission.container, slot_);
  const TempDir tmp(slot_.scratch);
  Launch launch = setting_.launch({.program = program,
                                   .seed = setting_.seed_for(setting_.name_of(program, "")),
                                   .tmp = tmp.path()},
                                  visit.slot());
  launch.trace = false;  // A tracer slows down every new thread and signal.
  return measure(std::move(launch), own_name);
}

std::string Contender::complain(Observation process) {
  if (slot_.stop.stop_requested()) return "the run was stopped";
  std::string what(first_line(process.message));
  if (const auto lines = split_lines(trim(process.output)); process.status_only && !lines.empty())
    what.append(": ").append(trim(lines.back()));
  what = shorten(context_.scrub(what), 300);
  if (side_ == Side::baseline) return "the baseline failed: " + what;
  if (is_failure(process.outcome)) {
    process.note = "it passed at first, and failed while it was compared with the baseline";
    JobReport(context_, setting_).failure(Stage::program, std::move(process));
  }
  return "the candidate failed: " + what;
}

Lap Contender::run(const Program& program, const std::string& benchmark) {
  if (!obstacle_.empty()) return {.failure = obstacle_};
  auto [process, measurements] =
      start(program, benchmark.empty() ? "" : known_.at(benchmark).own_name);
  read_output(process, setting_.suite().fail_on);
  // A program may exit with a failure for a benchmark that failed, which costs only that one.
  const bool is_explained =
      process.status_only && std::ranges::any_of(measurements, is_failure, &Measurement::outcome);
  if (process.outcome != Outcome::passed && !is_explained)
    return {.failure = complain(std::move(process))};

  Lap lap;
  for (auto& measurement : measurements) {
    const std::string name = setting_.name_of(program, measurement.name);
    if (measurement.nanoseconds > 0) lap.nanoseconds[name] = measurement.nanoseconds;
    if (benchmark.empty()) {
      names_[program.name].push_back(name);
      known_[name] = std::move(measurement);
    } else if (is_failure(measurement.outcome) && has(name) &&
               known_.at(name).outcome == Outcome::passed) {
      known_.at(name).outcome = Outcome::failed;
      if (setting_.selects(name) && setting_.quarantine_of(name).empty())
        complain({.outcome = Outcome::failed, .message = join({name, measurement.message}, ": ")});
    }
  }
  return lap;
}

Strings Contender::names_in(const Program& program) const {
  return names_.contains(program.name) ? names_.at(program.name) : Strings();
}

std::string Contender::why_untimed(const std::string& benchmark) const {
  const Measurement& measurement = known_.at(benchmark);
  if (measurement.outcome == Outcome::passed) return "its time is zero in the baseline";
  return std::string(is_failure(measurement.outcome) ? "it failed" : "it was skipped") +
         " in the baseline: " + shorten(context_.scrub(first_line(measurement.message)), 300);
}

}  // namespace assay::ci
