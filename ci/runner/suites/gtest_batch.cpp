// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/gtest_batch.h"

#include "ci/runner/suites/gtest_report.h"
#include "ci/runner/suites/unfinished.h"

namespace assay::ci {
namespace {

/// The decoded value of one field of "event=TestEnd&passed=1&elapsed_time=3ms".
std::string field(std::string_view event, const std::string& name) {
  const auto at = event.find("&" + name + "=");
  if (at == std::string_view::npos) return {};
  event.remove_prefix(at + name.size() + 2);
  event = event.substr(0, event.find('&'));
  std::string value;
  for (std::size_t i = 0; i < event.size(); ++i) {
    unsigned code = static_cast<unsigned char>(event[i]);
    if (code == '%' && i + 2 < event.size()) {
      std::from_chars(&event[i + 1], &event[i + 1] + 2, code, 16);
      i += 2;
    }
    value += static_cast<char>(code);
  }
  return value;
}

/// GoogleTest does not encode names.
std::string_view name_in(std::string_view event) {
  return event.substr(event.find("&name=") + 6);
}

}  // namespace

GtestBatch::GtestBatch(std::span<const std::string> tests, Duration timeout, const Regex* notable,
                       OnObservation on_test)
    : tests_(tests),
      timeout_(timeout),
      on_test_(std::move(on_test)),
      output_(tests, notable),
      told_(tests.size()) {}

void GtestBatch::on_events(int connection, std::string_view bytes) {
  if (connection_ && connection != *connection_) return;
  streams_[connection].feed(bytes, [&](std::string_view line) {
    if (!connection_ && trim(line) == "event=TestProgramStart") connection_ = connection;
    if (connection_ == connection) on_event(trim(line));
  });
}

void GtestBatch::on_event(std::string_view line) {
  const auto kind = line.substr(0, line.find('&'));
  if (kind == "event=TestPartResult") {
    on_part(line);
    return;
  }
  last_step_ = Clock::now();
  if (kind == "event=TestEnd") {
    if (!current_) return;
    current_->ended = true;
    current_->seen.outcome = field(line, "passed") == "1" ? Outcome::passed : Outcome::failed;
    current_->seen.duration = parse_duration(field(line, "elapsed_time")).value_or(Duration());
    return;
  }
  // A test's end marker is printed after its end event, but before the event that follows that.
  settle();
  if (kind == "event=TestStart") {
    const auto position = output_.position_of(suite_ + "." + std::string(name_in(line)));
    if (position && !told_[*position]) current_ = {.position = *position};
  } else if (kind == "event=TestCaseStart" || kind == "event=TestSuiteStart") {
    suite_ = name_in(line);
    suite_has_outside_check_ = false;
  } else if (kind == "event=TestCaseEnd" || kind == "event=TestSuiteEnd") {
    suite_.clear();
  } else if (kind == "event=TestProgramEnd") {
    has_ended_ = true;
  }
}

void GtestBatch::on_part(std::string_view line) {
  const std::string message = field(line, "message");
  if (message == "Succeeded" || message.starts_with("Succeeded\n")) return;
  settle();
  if (!current_) has_outside_check_ = suite_has_outside_check_ = true;
  add_failed_check(current_ ? current_->seen : outside_, field(line, "file"),
                   parse_integer<int>(field(line, "line")).value_or(0), message);
}

bool GtestBatch::outside_check_failed() const {
  return has_outside_check_ && contains(output_.outside(), ": Failure\n");
}

void GtestBatch::tell(std::size_t position, Observation seen) {
  told_[position] = true;
  seen.test = tests_[position];
  on_test_(std::move(seen));
}

void GtestBatch::settle() {
  if (!current_ || !current_->ended) return;
  auto [position, seen, ended] = *std::exchange(current_, std::nullopt);
  const auto section = output_.take(position);
  seen.output = section.text.text();
  if (seen.outcome == Outcome::passed) {
    const bool is_clear = section.is_orderly() || section.is_unmarked();
    seen = {.duration = seen.duration,
            .output = std::move(seen.output),
            .doubt = is_clear ? Doubt::none : Doubt::output};
  } else if (!section.is_orderly()) {
    seen.doubt = Doubt::skip_or_fail;  // The events do not tell them apart.
  } else if (section.marked == Outcome::skipped) {
    seen.outcome = Outcome::skipped;
    if (seen.message.empty() && suite_has_outside_check_) seen.message = outside_.message;
    if (suite_has_outside_check_ && outside_check_failed()) {
      seen = {.outcome = Outcome::not_run, .message = "the set-up of its test suite failed"};
    }
  }
  tell(position, std::move(seen));
}

void GtestBatch::blame_current(const Ending& ending) {
  // Its start was still on the way when the time of the test before ran out, so it is run again.
  if (ending.kind == Ending::Kind::timed_out && Clock::now() < deadline()) return;
  Observation seen = observe_unfinished(ending, timeout_, "in the middle of the test");
  seen.duration = since(last_step_);
  const auto section = output_.take(current_->position);
  seen.output = section.is_unmarked() ? output_.outside() : section.text.text();
  if (section.marked == Outcome::passed) seen.doubt = Doubt::events;
  tell(current_->position, std::move(seen));
}

void GtestBatch::tell_of_unreached(std::string_view prefix, Outcome outcome,
                                   const std::string& reason) {
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    if (!told_[i] && tests_[i].starts_with(prefix))
      tell(i, {.outcome = outcome, .message = reason});
  }
}

Observation GtestBatch::finish(const Ending& ending) {
  output_.finish();
  settle();
  Observation outside;
  if (current_) {
    blame_current(ending);
  } else if (has_ended_) {
    outside = observe_ending(ending, timeout_);
  } else {
    outside = observe_unfinished(ending, timeout_, "before its tests were done");
  }
  if (outside_check_failed() && (outside.outcome == Outcome::passed || outside.status_only)) {
    outside = outside_;
    outside.outcome = Outcome::failed;
  }
  outside.output = output_.outside();
  outside.leaked = ending.leaked;

  if (has_ended_ && is_failure(outside.outcome)) {
    tell_of_unreached("", Outcome::not_run, "the program failed outside its tests");
  } else if (has_ended_ && has_outside_check_) {
    tell_of_unreached("", Outcome::skipped, outside_.message);
  } else if (has_ended_) {
    tell_of_unreached("", Outcome::not_run, "the program listed it, but did not run it");
  } else if (!current_ && !suite_.empty() && is_failure(outside.outcome)) {
    tell_of_unreached(suite_ + ".", Outcome::not_run, "the set-up of its test suite failed");
  }
  return outside;
}

}  // namespace assay::ci
