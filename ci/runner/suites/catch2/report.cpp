// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/report.h"

#include <algorithm>

namespace assay::ci {
namespace {

constexpr std::size_t longest_message = std::size_t{16} * 1024;

int number_in(const XmlStream::Attributes& attributes, std::string_view name) {
  return parse_integer<int>(value_of(attributes, name)).value_or(0);
}

Frame place_in(const XmlStream::Attributes& attributes) {
  return {.file = value_of(attributes, "filename"), .line = number_in(attributes, "line")};
}

Duration duration_in(const XmlStream::Attributes& result) {
  const std::string text = value_of(result, "durationInSeconds");  // Such as 1.2e-05.
  double seconds = 0;
  std::from_chars(text.data(), text.data() + text.size(), seconds);
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

void add_bounded(std::string& text, const std::string& more) {
  if (text.size() < longest_message) text += shorten(more, longest_message);
}

}  // namespace

void Catch2Report::on_text(std::string_view text) {
  text_.append(text);
}

void Catch2Report::on_open(std::string_view name, const Attributes& attributes) {
  text_ = BoundedText(notable_);
  if (name == "TestCase") {
    begin_case(attributes);
  } else if (name == "Catch2TestRun" || name == "Randomness") {
    seed_ = value_of(attributes, name == "Randomness" ? "seed" : "rng-seed");
  } else if (name == "OverallResults") {
    assertions_failed_ = number_in(attributes, "failures");  // The last are those of the run.
  } else if (latest_) {
    open_in_case(name, attributes);
  }
}

void Catch2Report::on_close(std::string_view name) {
  if (name == "Catch" || name == "Catch2TestRun") {
    is_complete_ = true;
  } else if (latest_) {
    close_in_case(name);
  }
}

void Catch2Report::begin_case(const Attributes& attributes) {
  if (latest_) settled_.push_back(std::move(*latest_));
  latest_ = {.seen = {.test = value_of(attributes, "name")}, .place = place_in(attributes)};
  const std::string tags = to_lower(value_of(attributes, "tags"));
  may_fail_ = contains(tags, "[!mayfail]") || contains(tags, "[!shouldfail]");
  is_dying_ = is_complete_ = false;
  check_ = {};
  sections_.clear();
  infos_.clear();
  skip_reason_.clear();
  ++cases_begun_;
}

void Catch2Report::open_in_case(std::string_view name, const Attributes& attributes) {
  if (name == "Section") {
    sections_.push_back(value_of(attributes, "name"));
  } else if (name == "Expression") {
    check_ = {.place = place_in(attributes),
              .macro = value_of(attributes, "type"),
              .failed = value_of(attributes, "success") == "false"};
  } else if (name == "Exception" || name == "Failure" || name == "FatalErrorCondition") {
    check_.place = place_in(attributes);
    is_dying_ = name == "FatalErrorCondition";
  } else if (name == "OverallResult") {
    end_case(attributes);
  }
}

void Catch2Report::close_in_case(std::string_view name) {
  const std::string text(trim(std::exchange(text_, BoundedText(notable_)).text()));
  if (name == "Section" && !sections_.empty()) {
    sections_.pop_back();
  } else if (name == "Info") {
    add_bounded(infos_, "\nwith message: " + text);
  } else if (name == "Original") {
    check_.original = text;
  } else if (name == "Expanded") {
    if (text != check_.original) check_.detail = "\nwith expansion: " + text;
  } else if (name == "Exception" && !check_.macro.empty()) {
    check_.detail = " threw: " + text;
  } else if (name == "Exception" || name == "Failure") {
    add_failure(name == "Exception" ? "unexpected exception: " + text : text);
  } else if (name == "Expression") {
    if (check_.failed && !is_dying_) {
      add_failure(check_.macro + "( " + check_.original + " )" + check_.detail);
    }
    check_ = {};
    infos_.clear();
  } else if (name == "Skip") {
    skip_reason_ = text;
  } else if (name == "StdOut" || name == "StdErr") {
    latest_->seen.output += text + "\n";
  } else if (name == "Warning") {
    add_bounded(latest_->seen.output, "warning: " + text + "\n");
  }
}

void Catch2Report::add_failure(std::string text) {
  Observation& seen = latest_->seen;
  if (text.empty()) text = "failed";
  text += std::exchange(infos_, "");
  if (!sections_.empty()) text += "\nin section: " + join(sections_, " / ");
  if (seen.frames.empty()) {
    seen.frames = {check_.place};
  } else {
    text = "\n\n" + check_.place.file + ":" + std::to_string(check_.place.line) + ": " + text;
  }
  add_bounded(seen.message, text);
}

void Catch2Report::end_case(const Attributes& result) {
  // If it is only a forked child that dies, the test's own result follows.
  if (std::exchange(is_dying_, false)) return;
  latest_->has_ended = true;
  Observation& seen = latest_->seen;
  seen.duration = duration_in(result);
  if (value_of(result, "success") != "true") {
    ++cases_failed_;
    seen.outcome = Outcome::failed;
    if (!seen.frames.empty()) return;
    seen.frames = {latest_->place};
    seen.message = may_fail_
                       ? "it passed, but its tag [!shouldfail] says that it must fail"
                       : "Catch2 failed it without a failed assertion, as -w NoAssertions does";
    return;
  }
  seen.expected_failure = may_fail_ && !seen.frames.empty();
  seen.frames.clear();
  seen.message.clear();
  if (number_in(result, "skips") > 0 && !seen.expected_failure) {
    ++cases_skipped_;
    seen.outcome = Outcome::skipped;
    seen.message = skip_reason_;
  }
}

bool Catch2Report::explains(int status) const {
  constexpr int none_ran = 2;
  constexpr int all_skipped = 4;
  constexpr int some_failed = 42;
  constexpr int highest = 255;
  if (status == 0) return true;
  if (cases_begun_ == 0) return status == none_ran;
  if (cases_skipped_ == cases_begun_) return status == all_skipped;
  if (cases_failed_ == 0) return false;
  // Older versions exit with the number of failed assertions, and one more for each [!shouldfail]
  // test that passed. A project's own main may give 1.
  return status == 1 || status == some_failed ||
         (status >= std::min(highest, assertions_failed_) &&
          status <= assertions_failed_ + cases_failed_);
}

}  // namespace assay::ci
