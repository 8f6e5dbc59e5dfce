// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/gtest_output.h"

#include <utility>

#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::string_view run_marker = "[ RUN      ] ";

std::optional<Outcome> outcome_of(std::string_view end_marker) {
  if (end_marker == "[       OK ] ") return Outcome::passed;
  if (end_marker == "[  FAILED  ] ") return Outcome::failed;
  if (end_marker == "[  SKIPPED ] ") return Outcome::skipped;
  return std::nullopt;
}

}  // namespace

GtestOutput::GtestOutput(std::span<const std::string> tests, const Regex* notable)
    : sections_(tests.size()), notable_(notable), outside_(notable) {
  for (const auto& test : tests) positions_.emplace(test, positions_.size());
}

void GtestOutput::feed(std::string_view bytes) {
  lines_.feed(bytes, [&](std::string_view line) { on_line(line); });
}

void GtestOutput::finish() {
  lines_.finish([&](std::string_view line) { on_line(line); });
}

std::optional<std::size_t> GtestOutput::position_of(std::string_view test) const {
  const auto found = positions_.find(test);
  return found == positions_.end() ? std::nullopt : std::optional(found->second);
}

GtestOutput::Section GtestOutput::take(std::size_t position) {
  return std::exchange(sections_.at(position), Section());
}

void GtestOutput::append(std::string_view text) {
  (current_ ? sections_[*current_].text : outside_).append(text);
}

void GtestOutput::on_line(std::string_view line) {
  // A marker follows on the same line whatever a test printed without a line end.
  for (auto at = line.rfind("[ "); at != std::string_view::npos;
       at = line.substr(0, at).rfind("[ ")) {
    if (on_marker(line, at)) return;
  }
  append(line);
}

bool GtestOutput::on_marker(std::string_view line, std::size_t at) {
  const auto marker = line.substr(at, run_marker.size());
  const auto marked = outcome_of(marker);
  if (marker != run_marker && !marked) return false;
  const auto rest = trim(line.substr(at + marker.size()));
  // The closing summary repeats names, but without a time.
  if (marked && !rest.ends_with(" ms)")) return false;
  const auto position = position_of(rest.substr(0, rest.find_first_of(" ,")));
  if (!position) return false;
  return marked ? on_end(*position, *marked, line.substr(0, at))
                : on_start(*position, line.substr(0, at));
}

bool GtestOutput::on_start(std::size_t position, std::string_view before) {
  Section& section = sections_[position];
  if (!section.is_unmarked() && !section.suspect) return false;
  append(before);
  if (current_) sections_[*current_].disturbed = true;
  section = {.text = BoundedText(notable_), .order = ++starts_, .suspect = current_.has_value()};
  current_ = position;
  return true;
}

bool GtestOutput::on_end(std::size_t position, Outcome marked, std::string_view before) {
  Section& section = sections_[position];
  const bool in_place = current_ == position;
  if (section.is_unmarked() || (!in_place && section.ended && current_ && previous_ != position)) {
    return false;
  }
  append(before);
  if (!in_place) {
    // If this is its real end, then all that seemed to start since was its own print.
    section.disturbed = true;
    for (auto& other : sections_) other.suspect = other.suspect || other.order > section.order;
  }
  section.ended = true;
  section.marked = marked;
  previous_ = position;
  current_.reset();
  return true;
}

}  // namespace assay::ci
