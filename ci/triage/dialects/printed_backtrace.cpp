// SPDX-License-Identifier: Apache-2.0
// An error that carries its own backtrace, as oprt's do: the cause, "Stack trace:", then frames.

#include "ci/triage/dialects/dialect.h"
#include "ci/triage/dialects/numbered_frames.h"
#include "support/text.h"

namespace assay::ci {
namespace {

constexpr int most_cause_lines = 30;

/// The cause that follows an opening such as GoogleTest's. Only that shows where a cause of
/// several lines begins.
std::optional<Sighting> quoted_cause(std::string_view before, LineCursor cursor) {
  static const Regex opening(R"((C\+\+ exception with description "|^  what\(\):  ))");
  static const Regex boundary(R"(" thrown in |^\[[ A-Z=-]{10}\] |^\s*#\d+ )");
  for (int count = 0; count < most_cause_lines && cursor.retreat(); ++count) {
    if (boundary.found_in(cursor.line())) break;
    const auto match = opening.first(cursor.line());
    if (!match) continue;
    Sighting sighting{.offset = cursor.offset(),
                      .diagnosis = {.message = std::string(match->front().end(), before.end())}};
    if (cursor.retreat() && contains(cursor.line(), "terminate called after throwing")) {
      sighting.offset = cursor.offset();
      sighting.diagnosis.signal = "SIGABRT";
    }
    return sighting;
  }
  return std::nullopt;
}

/// The last line that is neither blank nor indented, and what follows it.
Sighting bare_cause(std::string_view before, LineCursor cursor) {
  for (int count = 0; count < most_cause_lines && cursor.retreat(); ++count) {
    if (!cursor.line().empty() && !is_indented(cursor.line())) break;
  }
  const auto cause = trim(before.substr(cursor.offset()));
  return {
      .offset = cursor.offset(),
      .diagnosis = {.message = cause.empty() ? "an error with no message" : std::string(cause)}};
}

class PrintedBacktraceDialect final : public LogDialect {
 public:
  std::string_view id() const override { return "backtrace"; }
  LogKind kind() const override { return LogKind::test_output; }

  std::optional<Sighting> find(std::string_view text) const override {
    if (!contains(text, "Stack trace:")) return std::nullopt;
    static const Regex heading(R"(^[ \t]*Stack trace:[ \r]*\n([ \t]*#\d+ ))");
    const auto match = heading.first(text);
    if (!match) return std::nullopt;
    const LineCursor cursor(text, match->front());
    const auto before = text.substr(0, cursor.offset());
    Sighting sighting = quoted_cause(before, cursor).value_or(bare_cause(before, cursor));
    sighting.diagnosis.frames = read_numbered_frames(LineCursor(text, (*match)[1]));
    return sighting;
  }
};

}  // namespace

const LogDialect& printed_backtrace_dialect() {
  static const PrintedBacktraceDialect dialect;
  return dialect;
}

}  // namespace assay::ci
