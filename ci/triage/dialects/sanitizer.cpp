// SPDX-License-Identifier: Apache-2.0
// The reports of ASan, LSan, TSan, MSan and UBSan.

#include "ci/triage/dialects/dialect.h"
#include "ci/triage/dialects/numbered_frames.h"
#include "support/text.h"

namespace assay::ci {
namespace {

constexpr int most_lines_before_stack = 12;

std::string signal_of(std::string_view fault) {
  const auto word = fault.substr(0, fault.find(' '));
  if (word == "stack-overflow") return "SIGSEGV";
  for (const std::string_view name : {"SEGV", "ABRT", "BUS", "FPE", "ILL", "TRAP"}) {
    if (word == name) return std::string("SIG").append(name);
  }
  return {};
}

/// Without what changes from run to run, so that one defect always gives one message.
std::string steady(std::string_view line) {
  static const Regex noise(R"(==\d+==| \(pid=\d+\)| \(tid=\d+[^)]*\)| \(?(?:at )?pc 0x.*|)"
                           R"( (?:on|at) (?:unknown )?(?:address )?0x[0-9a-f]+)");
  static const Regex address("0x[0-9a-f]{6,}");
  return address.replace(noise.replace(std::string(trim(line)), ""), "0x...");
}

/// Adds the lines between a report's heading and its first stack, and that stack.
void read_body(LineCursor cursor, Diagnosis& diagnosis) {
  std::string lines;
  for (int count = 0; count < most_lines_before_stack && cursor.advance(); ++count) {
    const auto line = cursor.line();
    if (line.starts_with("SUMMARY: ")) break;
    if (is_numbered_frame(line)) {
      diagnosis.message += lines;
      diagnosis.frames = read_numbered_frames(cursor);
      break;
    }
    if (!trim(line).empty()) lines.append("\n").append(steady(line));
  }
}

std::optional<Sighting> find_report(std::string_view text) {
  if (!contains(text, "Sanitizer")) return std::nullopt;
  // Other warnings, such as one about an allocation that may fail, report no defect.
  static const Regex heading(R"((?:==\d+== ?(?:ERROR|FATAL): (\w+Sanitizer):?|)"
                             R"((?:WARNING|FATAL): ((?:Thread|Memory)Sanitizer):) (.*))");
  const auto match = heading.first(text);
  if (!match) return std::nullopt;
  const auto tool = (*match)[1].empty() ? (*match)[2] : (*match)[1];
  const std::string fault = steady((*match)[3]);
  const LineCursor cursor(text, match->front());
  Diagnosis diagnosis{
      .message = std::string(tool) + ": " + fault, .signal = signal_of(fault), .fatal = true};
  read_body(cursor, diagnosis);
  return Sighting{.offset = cursor.offset(), .diagnosis = std::move(diagnosis)};
}

/// UBSan prints one line, and a stack only when asked to.
std::optional<Sighting> find_undefined_behavior(std::string_view text) {
  if (!contains(text, ": runtime error: ")) return std::nullopt;
  static const Regex heading(
      R"((?:([^\s:][^:\n]*):(\d+):\d+|<unknown>|\+0x[0-9a-f]+\)): runtime error: (.*))");
  static const Regex note(R"(: note: |^ *(?:[0-9a-f]{2} +)+|^[ ~]*\^|^<memory cannot|^ +[a-z])");
  const auto match = heading.first(text);
  if (!match) return std::nullopt;
  LineCursor cursor(text, match->front());
  Sighting sighting{.offset = cursor.offset()};
  while (cursor.advance() && note.found_in(cursor.line()) && !is_numbered_frame(cursor.line())) {
  }
  Frames frames = read_numbered_frames(cursor);
  if (frames.empty()) frames = frame_at((*match)[1], (*match)[2]);
  sighting.diagnosis = {.message = "UndefinedBehaviorSanitizer: " + steady((*match)[3]),
                        .frames = std::move(frames),
                        .fatal = true};
  return sighting;
}

class SanitizerDialect final : public LogDialect {
 public:
  std::string_view id() const override { return "sanitizer"; }
  LogKind kind() const override { return LogKind::test_output; }

  std::optional<Sighting> find(std::string_view text) const override {
    auto report = find_report(text);
    auto earlier = find_undefined_behavior(report ? text.substr(0, report->offset) : text);
    return earlier ? std::move(earlier) : std::move(report);
  }
};

}  // namespace

const LogDialect& sanitizer_dialect() {
  static const SanitizerDialect dialect;
  return dialect;
}

}  // namespace assay::ci
