// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/pytest/session.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <random>
#include <utility>

#include "ci/runner/suites/pytest/python_frames.h"
#include "ci/runner/suites/unfinished.h"

namespace assay::ci {
namespace {

Observation read_result(const nlohmann::json& event) {
  const auto* outcome = std::ranges::find(outcome_names, event.at("outcome").get<std::string>());
  const std::chrono::duration<double> seconds(event.at("seconds").get<double>());
  Observation seen{.outcome = static_cast<Outcome>(outcome - outcome_names.begin()),
                   .duration = std::chrono::round<Duration>(seconds),
                   .message = event.at("message"),
                   .abnormal = event.at("abnormal"),
                   .expected_failure = event.at("expected_failure")};
  for (const auto& frame : event.at("frames")) {
    seen.frames.push_back({.function = frame.at(0), .file = frame.at(1), .line = frame.at(2)});
  }
  seen.frames = without_pytest(std::move(seen.frames));
  // The last is the place of the test itself, for a failure that has no frame of the project's.
  if (seen.frames.size() > 1 && seen.frames.back().function.empty()) seen.frames.pop_back();
  return seen;
}

}  // namespace

PytestSession::PytestSession(const Launch& launch, Seeds seeds, OnObservation on_test)
    : launch_(launch),
      patience_(launch.list_timeout),
      seeds_(std::move(seeds)),
      on_test_(std::move(on_test)),
      marker_("\x1e" + std::to_string(std::random_device()()) + ":"),
      events_(events_file()),
      output_(launch.notable),
      outside_(launch.notable) {
  fs::remove(stacks_file());
}

Clock::time_point PytestSession::deadline() const {
  return last_step_ + (current_ ? launch_.timeout : patience_);
}

void PytestSession::on_output(std::string_view bytes) {
  output_lines_.feed(bytes, [&](std::string_view line) { on_line(line); });
}

void PytestSession::on_line(std::string_view line) {
  const auto at = line.find(marker_);
  (current_ ? output_ : outside_).append(line.substr(0, at));
  if (at == std::string_view::npos) return;
  read_events(parse_integer<std::size_t>(trim(line.substr(at + marker_.size()))).value_or(0));
}

void PytestSession::read_events(std::size_t end) {
  for (auto bytes = events_.read(end); !bytes.empty(); bytes = events_.read(end)) {
    event_lines_.feed(bytes, [&](std::string_view line) { on_event(line); });
  }
}

void PytestSession::on_event(std::string_view line) {
  const auto event = nlohmann::json::parse(line, nullptr, false);
  if (!event.is_object()) return;
  const std::string kind = event.value("event", "");
  last_step_ = Clock::now();
  has_finished_ = kind == "finished";
  if (kind == "start") {
    current_ = event.at("test");
  } else if (kind == "end" && current_) {
    tell(read_result(event));
  } else if (kind == "listed") {
    listed_.push_back(event.at("test"));
  } else if (kind == "missing") {
    missing_.push_back(event.at("test"));
  } else if (kind == "collected") {
    has_collected_ = true;
  } else if (kind == "seeds") {
    seeds_.merge(event.at("seeds").get<Seeds>());
  }
}

void PytestSession::tell(Observation seen) {
  seen.test = *std::exchange(current_, std::nullopt);
  seen.output = std::exchange(output_, BoundedText(launch_.notable)).text();
  seen.seeds = seeds_;
  has_told_ = true;
  on_test_(std::move(seen));
}

Observation PytestSession::observe_end(const Ending& ending, Duration timeout,
                                       std::string_view when) const {
  Observation seen = observe_unfinished(ending, timeout, when);
  if (seen.outcome == Outcome::crashed || seen.outcome == Outcome::timed_out) {
    seen.frames =
        with_python_frames(std::move(seen.frames), try_read_file(stacks_file()).value_or(""));
  }
  return seen;
}

Observation PytestSession::observe_outside(const Ending& ending) const {
  if (has_collected_ && has_finished_ && ending.kind == Ending::Kind::exited &&
      ending.exit_code == 0) {
    return observe_ending(ending, patience_);
  }
  std::string when = has_finished_ ? "though no test explains that" : "before pytest was done";
  if (!has_collected_) when = "before pytest had collected its tests";
  Observation seen = observe_end(ending, patience_, when);
  const std::string output = outside_.text();
  static const Regex complaint(R"(^(?:E   |ERROR: |\S+: error: )(.+))");
  const auto lines = split_lines(trim(output));
  if (ending.kind == Ending::Kind::exited && !lines.empty()) {
    const auto match = complaint.last(output);
    seen.message += ": " + shorten(trim(match ? (*match)[1] : lines.back()), 300);
  }
  return seen;
}

Observation PytestSession::finish(const Ending& ending) {
  output_lines_.finish([&](std::string_view line) { on_line(line); });
  read_events(std::numeric_limits<std::size_t>::max());
  // A test whose start was still on the way when the time of one before ran out is run again.
  const bool is_innocent =
      ending.kind == Ending::Kind::timed_out && has_told_ && Clock::now() < deadline();
  Observation outside;
  if (!current_ && !is_innocent) {
    outside = observe_outside(ending);
  } else if (!is_innocent) {
    Observation seen = observe_end(ending, launch_.timeout, "in the middle of the test");
    seen.duration = since(last_step_);
    tell(std::move(seen));
  }
  outside.output = outside_.text();
  outside.seeds = seeds_;
  if (!has_collected_ && contains(outside.output, "No module named 'assay_pytest'")) {
    outside.output.clear();  // Its traceback would take the place of the message.
    outside.message =
        "assay adds its plugin through PYTHONPATH, which the command replaces or "
        "ignores; set PYTHONPATH under 'env' instead";
  }
  return outside;
}

}  // namespace assay::ci
