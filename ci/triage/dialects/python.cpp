// SPDX-License-Identifier: Apache-2.0
// Python's traceback of an uncaught exception.

#include <algorithm>

#include "ci/triage/dialects/dialect.h"
#include "ci/triage/dialects/lines.h"
#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::string_view heading = "Traceback (most recent call last):";
constexpr std::size_t most_frames = 256;

/// Reads from a heading to the line that names the exception, and leaves the cursor there.
Diagnosis read_traceback(LineCursor& cursor) {
  static const Regex call(R"re(^\s+File "(.*)", line (\d+)(?:, in (.*))?)re");
  Frames frames;
  while (cursor.advance() && is_indented(cursor.line())) {
    if (const auto match = call.first(cursor.line())) {
      frames.push_back({.function = std::string((*match)[3]),
                        .file = std::string((*match)[1]),
                        .line = parse_integer<int>((*match)[2]).value_or(0)});
    }
  }
  std::ranges::reverse(frames);
  frames.resize(std::min(frames.size(), most_frames));
  const auto exception = cursor.line().empty() ? "a Python exception" : cursor.line();
  return {.message = std::string(exception), .frames = std::move(frames)};
}

/// Moves to the heading of the exception that this one led to, if there is one.
bool follow_chain(LineCursor& cursor) {
  static const Regex link("^(?:During handling of the above|The above exception was the direct)");
  constexpr int most_message_lines = 20;
  for (int count = 0; count < most_message_lines && cursor.advance(); ++count) {
    if (cursor.line() == heading) return false;
    if (link.found_in(cursor.line())) {
      return cursor.advance() && cursor.advance() && cursor.line() == heading;
    }
  }
  return false;
}

class PythonDialect final : public LogDialect {
 public:
  std::string_view id() const override { return "python"; }
  LogKind kind() const override { return LogKind::test_output; }

  /// Of a chain, the last exception counts: the earlier ones were caught.
  std::optional<Sighting> find(std::string_view text) const override {
    if (!contains(text, heading)) return std::nullopt;
    static const Regex start(Regex::quote(heading) + R"(\r?\n\s+File ")");
    const auto match = start.first(text);
    if (!match) return std::nullopt;
    LineCursor cursor(text, match->front());
    Sighting sighting{.offset = cursor.offset(), .diagnosis = read_traceback(cursor)};
    while (follow_chain(cursor)) sighting.diagnosis = read_traceback(cursor);
    return sighting;
  }
};

}  // namespace

const LogDialect& python_dialect() {
  static const PythonDialect dialect;
  return dialect;
}

}  // namespace assay::ci
