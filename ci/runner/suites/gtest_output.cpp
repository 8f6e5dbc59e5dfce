// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/gtest_output.h"

#include <utility>

#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::string_view run_marker = "[ RUN      ] ";
constexpr std::string_view skipped_marker = "[  SKIPPED ] ";

bool is_end_marker(std::string_view marker) {
  return marker == "[       OK ] " || marker == "[  FAILED  ] " || marker == skipped_marker;
}

}  // namespace

GtestOutput::GtestOutput(std::span<const std::string> tests) : sections_(tests.size()) {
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
  if (marker != run_marker && !is_end_marker(marker)) return false;
  const auto rest = trim(line.substr(at + marker.size()));
  // The closing summary repeats names, but without a time.
  if (marker != run_marker && !rest.ends_with(" ms)")) return false;
  const auto position = position_of(rest.substr(0, rest.find_first_of(" ,")));
  if (!position) return false;

  append(line.substr(0, at));
  Section& section = sections_[*position];
  if (marker == run_marker) {
    if (current_) sections_[*current_].disturbed = true;
    ++section.starts;
    current_ = position;
  } else {
    ++section.ends;
    section.skipped = marker == skipped_marker;
    if (current_ == position) current_.reset();
  }
  return true;
}

}  // namespace assay::ci
