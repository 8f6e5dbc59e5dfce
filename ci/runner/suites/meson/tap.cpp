// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/meson/tap.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/regex.h"
#include "support/text.h"

namespace assay::ci {
namespace {

using Kind = MesonRuling::Kind;

/// Matches `start`, and gives a directive and its reason as the last two groups.
Regex with_directive(const std::string& start) {
  return Regex(R"(\A)" + start + R"((?:\s*#\s*((?i:skip\S*|todo))\b[:\s]*(.*))?)");
}

std::uint64_t number_in(std::string_view digits) {
  return parse_integer<std::uint64_t>(digits).value_or(UINT64_MAX);
}

}  // namespace

void TapReader::object(Kind kind, std::string_view why) {
  // The last objection decides, and the first explains.
  ruling_.kind = kind;
  if (ruling_.why.empty()) ruling_.why = shorten(why, 1000);
}

bool TapReader::is_in_yaml(std::string_view line) {
  static const Regex opening(R"(\A([ \t]+)---)");
  static const Regex closing(R"(\A[ \t]+\.\.\.)");
  if (std::exchange(follows_test_, false) && allows_yaml_) {
    const auto match = opening.first(line);
    if (match) yaml_indent_ = (*match)[1];
    return match.has_value();
  }
  if (yaml_indent_.empty()) return false;
  const bool closes = closing.found_in(line);
  if (!closes && line.starts_with(yaml_indent_)) return true;
  if (!closes) object(Kind::error, "a YAML block in the TAP output is not closed");
  yaml_indent_.clear();
  return closes;
}

bool TapReader::read_test(std::string_view line) {
  static const Regex test = with_directive(R"((not )?ok\s*(\d*)[^#]*)");
  const auto match = test.first(line);
  if (!match) return false;
  if (std::exchange(plan_came_last_, false)) object(Kind::error, "a test follows the TAP plan");
  follows_test_ = true;
  ++tests_;
  last_number_ = (*match)[2].empty() ? last_number_ + 1 : number_in((*match)[2]);
  highest_number_ = std::max(highest_number_, last_number_);

  const bool is_ok = (*match)[1].empty();
  const std::string directive = to_lower((*match)[3]);
  if (is_ok && directive.starts_with("skip")) {
    if (skip_reason_.empty()) skip_reason_ = (*match)[4];
    return true;
  }
  has_run_one_ = true;
  if (is_ok == (directive == "todo")) object(Kind::fail, line);
  return true;
}

bool TapReader::read_plan(std::string_view line) {
  static const Regex plan = with_directive(R"(1\.\.(\d+))");
  const auto match = plan.first(line);
  if (!match) return false;
  if (planned_) {
    object(Kind::error, "the TAP output has two plans");
    return true;
  }
  planned_ = number_in((*match)[1]);
  plan_came_last_ = tests_ > 0;
  const std::string directive = to_lower((*match)[2]);
  if (directive == "todo" || (!directive.empty() && *planned_ > 0)) {
    object(Kind::error, "the TAP plan cannot have this directive: " + std::string(line));
  }
  if (!directive.empty()) skip_reason_ = (*match)[3];
  return true;
}

void TapReader::read(std::string_view line) {
  static const Regex version(R"(\ATAP version (\d+))");
  ++lines_;
  if (is_in_yaml(line)) return;
  line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
  if (read_test(line) || read_plan(line)) return;
  if (line.starts_with("Bail out!")) {
    has_bailed_out_ = true;
    object(Kind::error, line);
  } else if (const auto match = version.first(line)) {
    if (lines_ > 1 || number_in((*match)[1]) < 13) {
      object(Kind::error, "a TAP version must be 13 or more, and stand on the first line");
    } else {
      allows_yaml_ = true;
    }
  }
}

MesonRuling TapReader::finish() {
  if (!yaml_indent_.empty()) object(Kind::error, "a YAML block in the TAP output is not closed");
  if (!has_bailed_out_ && planned_ && *planned_ != tests_) {
    object(Kind::error, fmt::format("the TAP plan has {}, but the output has {}",
                                    count_of(*planned_, "test"), tests_));
  } else if (!has_bailed_out_ && highest_number_ != tests_) {
    object(Kind::error, "the TAP output repeats or leaves out a test's number");
  }
  if (ruling_.kind != Kind::ok || has_run_one_) return ruling_;
  return {.kind = Kind::skip,
          .why = skip_reason_.empty() ? "its TAP output has no test that ran" : skip_reason_};
}

}  // namespace assay::ci
