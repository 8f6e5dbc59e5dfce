// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/dialects/numbered_frames.h"

#include "support/files.h"
#include "support/text.h"

namespace assay::ci {
namespace {

constexpr std::size_t most_frames = 256;

std::optional<Regex::Match> match_frame(std::string_view line) {
  static const Regex frame(R"(^\s*#(\d+) +(?:0x[0-9a-f]+ *(?:in )?)?(.*))");
  return frame.first(line);
}

/// If `pattern` matches at the end of `text`, removes that end and gives the match.
std::optional<Regex::Match> take_end(std::string_view& text, const Regex& pattern) {
  auto match = pattern.first(text);
  if (match) text = trim(text.substr(0, text.size() - match->front().size()));
  return match;
}

std::string known(std::string_view name) {
  return name == "<null>" || name == "??" || name == "<unknown>" ? "" : std::string(name);
}

/// Functions and paths both hold spaces, so the parts are taken from the end.
Frame parse_frame(std::string_view text) {
  static const Regex closing_quote(R"(" thrown in .*$)");  // GoogleTest's, around an exception.
  static const Regex build_id(R"(\(BuildId: \w+\)$)");
  static const Regex module(R"((?:^| )\((?:(/.*|[^()]*)\+0x[0-9a-f]+|<?unknown module>?)\)$)");
  static const Regex absolute_place(R"((?:^| )(/[^ ].*?)(?::(\d+))?(?::\d+)?$)");
  static const Regex other_place(
      R"((?:^| )(?:(\S*[^\s:\d]|\S*?):(\d+)(?::\d+)?|([\w./+-]+\.(?:c|cc|cpp|cxx|cu|h|hpp|o|S)|<null>))$)");

  Frame frame;
  text = trim(text);
  take_end(text, closing_quote);
  take_end(text, build_id);
  if (const auto match = take_end(text, module)) {
    frame.module = known(fs::path((*match)[1]).filename().native());
  }
  auto place = take_end(text, absolute_place);
  if (!place) place = take_end(text, other_place);
  if (place) {
    const auto file = (*place)[1].empty() ? place->back() : (*place)[1];
    frame.file = fs::path(known(file)).lexically_normal();
    frame.line = parse_integer<int>((*place)[2]).value_or(0);
  }
  frame.function = known(text);
  return frame;
}

}  // namespace

bool is_numbered_frame(std::string_view line) {
  return match_frame(line).has_value();
}

Frames read_numbered_frames(LineCursor cursor) {
  Frames frames;
  for (; frames.size() < most_frames; cursor.advance()) {
    const auto match = match_frame(cursor.line());
    if (!match || (!frames.empty() && (*match)[1] == "0")) break;
    frames.push_back(parse_frame((*match)[2]));
  }
  return frames;
}

}  // namespace assay::ci
