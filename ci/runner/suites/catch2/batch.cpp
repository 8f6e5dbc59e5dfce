// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/batch.h"

#include <algorithm>

#include "ci/runner/suites/catch2/arguments.h"
#include "ci/runner/suites/unfinished.h"

namespace assay::ci {
namespace {

using namespace std::chrono_literals;

constexpr auto look_interval = 20ms;
/// A test's stray output has this long to arrive. If it comes later, the program fails by it.
constexpr auto holding_time = 1s;

std::string with_stray(const std::string& own, const std::string& stray) {
  return stray.empty() ? own : "[printed by this test or by others in its batch]\n" + stray + own;
}

Observation observe_death(const Ending& ending, Duration timeout) {
  Observation seen = observe_unfinished(ending, timeout, "in the middle of the test");
  // exit() destroys the buffer that the reporter has given std::cout, and then flushes std::cout.
  const auto flush = std::ranges::find_if(seen.frames, [](const Frame& frame) {
    return frame.function.starts_with("std::ios_base::Init::~Init");
  });
  if (seen.outcome != Outcome::crashed || flush == seen.frames.end()) return seen;
  return {.outcome = Outcome::failed,
          .message = "the program called exit() in the middle of the test",
          .frames = {flush + 1, seen.frames.end()},
          .abnormal = true};
}

}  // namespace

Catch2Batch::Catch2Batch(const Launch& launch, std::span<const std::string> tests,
                         OnObservation on_test)
    : launch_(launch),
      patience_(launch.list_timeout),
      wanted_(tests.begin(), tests.end()),
      on_test_(std::move(on_test)),
      file_(report_file()),
      report_(launch.notable),
      stray_(launch.notable) {}

void Catch2Batch::on_output(std::string_view bytes) {
  stray_.append(bytes);
  if (is_stray_notable_ || !launch_.notable) return;
  stray_lines_.feed(bytes, [&](std::string_view line) {
    is_stray_notable_ = is_stray_notable_ || launch_.notable->found_in(line);
  });
}

bool Catch2Batch::is_in_test() const {
  return report_.latest() && !report_.latest()->has_ended;
}

Clock::time_point Catch2Batch::deadline() const {
  return last_step_ + (is_in_test() ? launch_.timeout : patience_);
}

Clock::time_point Catch2Batch::look() {
  read_report(Clock::now() + look_interval);
  release(Clock::now() - holding_time);
  return Clock::now() + look_interval;
}

void Catch2Batch::read_report(Clock::time_point until) {
  for (auto bytes = file_.read(); !bytes.empty(); bytes = file_.read()) {
    const std::pair before(report_.cases_begun(), is_in_test());
    report_.feed(bytes);
    if (before != std::pair(report_.cases_begun(), is_in_test())) last_step_ = Clock::now();
    for (auto& test : report_.take_settled()) settle(std::move(test));
    // A test that loops over failed checks may write faster than this reads.
    if (Clock::now() > until) break;
  }
}

/// Gives the test its listed name. False if it was not asked for, or has been seen before.
bool Catch2Batch::claim(Catch2Case& test) {
  std::string placed = name_with_place(test.seen.test, test.place);
  if (wanted_.contains(placed)) test.seen.test = std::move(placed);
  test.seen.seeds = seeds();
  return wanted_.contains(test.seen.test) && claimed_.insert(test.seen.test).second;
}

void Catch2Batch::settle(Catch2Case test) {
  if (!test.has_ended) {
    test.seen.outcome = Outcome::failed;
    test.seen.abnormal = true;
    test.seen.message = "Catch2 gave no result for it";
  }
  if (claim(test)) {
    held_.push_back({.seen = std::move(test.seen), .since = Clock::now()});
  } else if (claimed_.contains(test.seen.test) && is_failure(test.seen.outcome)) {
    test.seen.note = "it is a second test called '" + test.seen.test + "', on the same line";
    failed_twin_ = std::move(test.seen);
  }
}

void Catch2Batch::release(Clock::time_point before) {
  if (is_stray_notable_ || wanted_.size() == 1) return;
  for (; !held_.empty() && held_.front().since < before; held_.pop_front()) {
    Observation& seen = held_.front().seen;
    if (seen.outcome == Outcome::failed) seen.output = with_stray(seen.output, stray_.text());
    on_test_(std::move(seen));
  }
}

Seeds Catch2Batch::seeds() const {
  return report_.seed().empty() ? Seeds() : Seeds{{"rng-seed", report_.seed()}};
}

Observation Catch2Batch::observe_outside(const Ending& ending) const {
  if (!report_.is_complete())
    return observe_unfinished(ending, patience_, "before Catch2 was done");
  if (ending.kind != Ending::Kind::exited || !report_.explains(ending.exit_code.value_or(-1))) {
    return observe_unfinished(ending, patience_, "though no test explains that");
  }
  return failed_twin_.value_or(Observation{.leaked = ending.leaked});
}

Catch2Batch::Summary Catch2Batch::finish(const Ending& ending) {
  on_output(stray_.text().empty() || stray_.text().ends_with('\n') ? "" : "\n");
  read_report(Clock::time_point::max());
  Summary summary;
  std::optional<Observation> dead;
  // A test that ended, or began, while the time-out was being carried out is not to blame.
  const bool is_late = ending.kind == Ending::Kind::timed_out && Clock::now() < deadline();
  if (!is_in_test()) {
    if (report_.latest()) settle(*report_.latest());
    if (!is_late) summary.outside = observe_outside(ending);
    summary.is_complete = report_.is_complete();
  } else if (!is_late) {
    Catch2Case test = *report_.latest();
    const bool is_wanted = claim(test);
    Observation seen = observe_death(ending, launch_.timeout);
    if (seen.frames.empty()) seen.frames = {test.place};
    seen.test = test.seen.test;
    seen.duration = since(last_step_);
    seen.seeds = seeds();
    if (is_wanted) {
      seen.output = test.seen.output + stray_.text();
      dead = std::move(seen);
    } else {
      seen.note = "that was in '" + seen.test + "', which Catch2 cannot tell from a chosen test";
      summary.outside = std::move(seen);
    }
  }
  release(Clock::time_point::max());
  for (auto& each : held_) summary.held.push_back(std::move(each.seen));
  summary.test_has_stray = dead.has_value();
  if (dead) on_test_(std::move(*dead));
  summary.outside.output += stray_.text();
  summary.outside.seeds = seeds();
  return summary;
}

}  // namespace assay::ci
