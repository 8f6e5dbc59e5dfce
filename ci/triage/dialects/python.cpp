// SPDX-License-Identifier: Apache-2.0
// Python's traceback of an uncaught exception, and faulthandler's of a crash or a hang.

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

/// Of a chain, the last exception counts: the earlier ones were caught.
std::optional<Sighting> find_exception(std::string_view text) {
  if (!contains(text, heading)) return std::nullopt;
  static const Regex start(Regex::quote(heading) + R"(\r?\n\s+File ")");
  const auto match = start.first(text);
  if (!match) return std::nullopt;
  LineCursor cursor(text, match->front());
  Sighting sighting{.offset = cursor.offset(), .diagnosis = read_traceback(cursor)};
  while (follow_chain(cursor)) sighting.diagnosis = read_traceback(cursor);
  return sighting;
}

/// faulthandler lists every thread. The one that crashed counts, or else the main one: the last.
std::optional<Sighting> find_dump(std::string_view text) {
  if (!contains(text, "(most recent call first):")) return std::nullopt;
  static const Regex start(R"(Fatal Python error: .*|Timeout \([\d:.]+\)!)");
  static const Regex thread(R"(^(?:Current thread|Thread|Stack) .*\(most recent call first\):)");
  static const Regex call(R"re(^\s+File "(.*)", line (\d+|\?+) in (.*))re");
  const auto match = start.first(text);
  if (!match) return std::nullopt;
  LineCursor cursor(text, match->front());
  Sighting sighting{.offset = cursor.offset(), .diagnosis = {.message = std::string((*match)[0])}};
  Frames& frames = sighting.diagnosis.frames;
  bool is_current = false;
  while (cursor.advance()) {
    const std::string_view line = cursor.line();
    if (line.empty() || line.starts_with("Python runtime state:")) continue;
    if (!is_indented(line)) {
      if (is_current || !thread.found_in(line)) break;
      is_current = line.starts_with("Current");
      frames.clear();
    } else if (const auto frame = call.first(line); frame && frames.size() < most_frames) {
      frames.push_back({.function = std::string((*frame)[3]),
                        .file = std::string((*frame)[1]),
                        .line = parse_integer<int>((*frame)[2]).value_or(0)});
    }
  }
  return sighting;
}

class PythonDialect final : public LogDialect {
 public:
  std::string_view id() const override { return "python"; }
  LogKind kind() const override { return LogKind::test_output; }

  std::optional<Sighting> find(std::string_view text) const override {
    auto exception = find_exception(text);
    auto dump = find_dump(text);
    return dump && (!exception || dump->offset < exception->offset) ? dump : exception;
  }
};

}  // namespace

const LogDialect& python_dialect() {
  static const PythonDialect dialect;
  return dialect;
}

}  // namespace assay::ci
