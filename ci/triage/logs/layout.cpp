// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/logs/layout.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "ci/triage/dialects/wraps.h"
#include "ci/triage/logs/cues.h"
#include "ci/triage/logs/margins.h"
#include "ci/triage/logs/scanning.h"
#include "support/characters.h"
#include "support/regex.h"
#include "support/text.h"

namespace assay::ci::logs {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::size_t narrowest = 40;
constexpr std::size_t narrowest_mail = 72;
constexpr std::size_t widest_mail = 80;
constexpr std::size_t widest_soft = 101;
constexpr std::size_t widest_hard = 250;

std::string_view unquoted(std::string_view line) {
  return line.substr(quote_length(line));
}

/// What `next` would add to `line`.
std::string_view rest_in(std::string_view next, std::string_view line) {
  const auto depth = std::ranges::count(line.substr(0, quote_length(line)), '>');
  return next.substr(quote_length(next, static_cast<std::size_t>(depth)));
}

bool has_width(std::string_view line, std::size_t width) {
  return line.size() == width || (line.size() > width && count_characters(line) == width);
}

bool is_piece_of_rule(std::string_view text) {
  return !text.empty() && contains("=-_.~", text.substr(0, 1)) &&
         text.find_first_not_of(text[0]) == std::string_view::npos;
}

/// Whether the first line is whole, or the second one a line of its own, by their looks.
bool stand_apart(std::string_view line, std::string_view next) {
  static const Regex end(
      R"((?:: Failure|FAILED:|[\d ]\d ms\)| sec|%\]|\[0x[0-9a-f]+\]|to reproduce\.|call last\):)\z)");
  static const Regex start(
      R"(\A\s*(?:\z|\[bt\]|frame #\d|#\d+ |File "|File\z|@ +0x|==\d+==|\[[ A-Z=-]{10}\]|Traceback \(|Stack trace|)"
      R"(\[?\d{4}-\d\d-\d\d[T ]\d\d:|\[\d\d:\d\d:\d\d\]|(?:FAIL|ERROR|SUMMARY|WARNING):|(?:FAILED|ERROR) [\w/.-]+\.py|)"
      R"(https://\S+/issues/\d+ \S|\d+/\d+ Test|Start +\d+:|[\w.]+(?:Error|Exception):(?: |\z)|E  |\d+ \||_+ \S.* _|={3,} \w|-{3,} [\w>]|)"
      R"(\S+:\d+:(?:\d+:)? (?:error|warning|note|Failure|FAILED|in )|terminate called|what\(\):|\[INFO\]|)"
      R"(\[rank\d+\]:|\S*\bld(?:\.\w+)?: |\S+: (?:undefined ref|failed: )|\S+ : (?:fatal )?error |)"
      R"(collect2:|\S+\(\d+(?:,\d+)?\): |bash: line|(?:ok|FAIL|ERROR)\z|\S+\(.*\+0x[0-9a-f]+\)\[))");
  constexpr std::size_t reach = 32;
  if (next.empty()) return true;
  if (line.ends_with("Error:") && next.starts_with('[') && next.find(']') == 9)
    return false;  // dmlc's time stamp.
  if (line.ends_with("___") && next.ends_with("___") && next[0] != '_') return false;
  if (line.size() > 4 && is_piece_of_rule(line.substr(line.size() - 4))) {
    if (line.back() == '.' && !is_piece_of_rule(line)) return start.found_in(next);  // CTest's.
    return next[0] != line.back() || (next.size() >= line.size() && is_piece_of_rule(next));
  }
  if (is_piece_of_rule(next) && next.size() > 2)
    return next.size() > narrowest && next[0] != line[0];
  return start.found_in(next) ||
         end.found_in(line.substr(line.size() - std::min(line.size(), reach)));
}

/// Whether a bracket, a string or a rule goes on from one line into the next.
bool is_broken(std::string_view line, std::string_view next) {
  static const Regex dangling(
      R"((?:, in|, line|, use|\[bt\] \(\d+\)|0x[0-9a-f]+ in|/issues/\d+|: Check|\bFile|\[ RUN +\])\z)");
  const auto has_open_string = [](std::string_view text) {
    return std::ranges::count(text, '"') % 2 == 1;
  };
  return (open_brackets(line) > 0 && open_brackets(next) < 0) ||
         (has_open_string(line) && has_open_string(next)) || dangling.found_in(line) ||
         next == "Failure" || next == ": Failure" ||
         (is_piece_of_rule(next) && (line.ends_with(next) || line[0] == next[0]));
}

/// Whether a line of a report seems to go on in the next, in words or with a path.
bool runs_on(std::string_view line, std::string_view next) {
  static const Regex followed_by_source(R"(File "|\d: (?:fatal )?error: |\[ RUN .*\w)");
  const bool goes_on = (next[0] >= 'a' && next[0] <= 'z') || next[0] == '/';
  return goes_on && cues_in(line) != 0 && !followed_by_source.found_in(line);
}

bool would_overflow(std::string_view line, std::string_view rest, std::size_t width) {
  constexpr std::size_t slack = 3;  // The widest line may fall short of the limit.
  return !rest.starts_with(' ') &&
         line.size() + 1 + std::min(rest.find(' '), rest.size()) + slack > width;
}

bool is_cut_in_word(std::string_view line, std::string_view next) {
  static const Regex indented_frame(R"(\A\s+(?:#\d+ |File "))");
  if (indented_frame.found_in(line)) return !contains(next, " ");
  return next[0] >= 'a' && next[0] <= 'z' && is_letter(line.back()) && !contains(line, "File \"");
}

/// The width at which lines were cut, if no line that matters is wider.
std::size_t hard_width(const Lines& lines, std::size_t widest) {
  struct Cuts {
    std::set<std::string_view> in_words;
    int broken = 0;
    bool cuts_a_report = false;
  };
  std::map<std::size_t, Cuts> cuts;
  int broken_elsewhere = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    const std::size_t width = count_characters(lines[i]);
    if (width > widest_hard) continue;
    const std::string_view line = unquoted(lines[i]);
    const std::string_view rest = rest_in(lines[i + 1], lines[i]);
    if (line.empty() || stand_apart(line, rest)) continue;
    const int broken = is_broken(line, rest) && !rest.starts_with("  ") ? 1 : 0;
    if (width + 1 < widest) broken_elsewhere += broken;
    if (width < std::max(widest, narrowest)) continue;
    cuts[width].broken += broken;
    if (!is_cut_in_word(line, rest)) continue;
    cuts[width].in_words.insert(line);
    if (runs_on(line, rest) && cues_in(rest) == 0) cuts[width].cuts_a_report = true;
  }
  for (const auto& [width, cut] : cuts) {
    // Wrapping between words also fills some lines exactly, but breaks others that are shorter.
    const bool is_usual = width >= narrowest_mail && width <= widest_mail;
    const bool is_cut =
        cut.broken > 0 || cut.in_words.size() >= 2 || (is_usual && cut.cuts_a_report);
    if (is_cut && cut.broken >= 2 * broken_elsewhere) return width;
  }
  return 0;
}

std::size_t soft_width(const Lines& lines, std::size_t widest) {
  if (widest > widest_soft) return 0;
  std::size_t width = 0;
  for (const auto line : lines) {
    if (line.size() <= widest_soft && contains(trim(unquoted(line)), " "))
      width = std::max(width, line.size());
  }
  constexpr std::size_t narrowest_soft = 56;
  int doubts = 0;
  for (std::size_t i = 0; width >= narrowest_soft && i + 1 < lines.size(); ++i) {
    const std::string_view line = unquoted(lines[i]);
    const std::string_view rest = rest_in(lines[i + 1], lines[i]);
    if (line.empty() || !would_overflow(lines[i], rest, width) || stand_apart(line, rest)) continue;
    // One such line is enough in a mail, where wrapping is the rule.
    if (width <= widest_mail && runs_on(line, rest)) doubts += lines[i].starts_with('>') ? 2 : 1;
    if (doubts >= 2 || is_broken(line, rest)) return width;
  }
  return 0;
}

bool is_blank(std::string_view line) {
  return trim(unquoted(line)).empty();
}

bool is_double_spaced(const Lines& lines) {
  std::size_t filled = 0;
  std::size_t spaced = 0;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (is_blank(lines[i])) continue;
    ++filled;
    if (is_blank(lines[i + 1])) ++spaced;
  }
  return spaced >= 3 && spaced * 4 >= filled * 3;
}

Lines undoubled(std::string_view block, const Layout& layout) {
  Lines lines;
  bool follows_line = false;
  for (const auto line : split_lines(block)) {
    const bool is_added = layout.is_double_spaced && follows_line && is_blank(line);
    follows_line = !is_added;
    if (!is_added) lines.push_back(line);
  }
  return lines;
}

/// What stands between a line and the rest of it, or nothing if `next` is a line of its own.
std::optional<std::string_view> joint(std::string_view piece, std::string_view next,
                                      const Layout& layout) {
  const std::string_view line = unquoted(piece);
  if (layout.width == 0 || line.empty() || next.empty()) return std::nullopt;
  const bool is_full = has_width(piece, layout.width);
  if (layout.is_hard) {
    // The blank at which a line was cut may have been trimmed away.
    const bool lost_blank = has_width(piece, layout.width - 1) && is_broken(line, next);
    if ((!is_full && !lost_blank) || stand_apart(line, next)) return std::nullopt;
    return is_full ? "" : " ";
  }
  if (!would_overflow(piece, next, layout.width) || stand_apart(line, next)) return std::nullopt;
  const Break where = break_between(without_end_blanks(line), next);
  const std::size_t word =
      line.size() - (line.rfind(' ') + 1) + std::min(next.find(' '), next.size());
  const bool was_too_long =
      is_full && word + piece.size() - line.size() > layout.width && where != Break::at_blank;
  return where == Break::in_token || was_too_long || line.ends_with(' ') || is_piece_of_rule(line)
             ? ""
             : " ";
}

}  // namespace

Layout layout_of(std::string_view sample) {
  Layout layout{.is_double_spaced = is_double_spaced(split_lines(sample))};
  const Lines lines = undoubled(sample, layout);
  std::size_t widest = 0;
  std::size_t widest_with_blank = 0;
  std::size_t indent = std::string_view::npos;
  int telling = 0;
  for (const auto line : lines) {
    // Prose may be wider than the log in it, and may name an error.
    const bool is_prose = std::ranges::count(line, ' ') > 15 && open_brackets(line) == 0 &&
                          !contains(line, "  ") && !contains(line, "::") && !contains(line, "/");
    if (is_prose || cues_in(line) == 0) continue;
    ++telling;
    widest = std::max(widest, count_characters(line));
    if (contains(trim(unquoted(line)), " "))
      widest_with_blank = std::max(widest_with_blank, line.size());
    indent = std::min(indent, line.find_first_not_of(" \t"));
  }
  if (telling == 0) return layout;
  layout.indent = indent;
  layout.width = hard_width(lines, widest);
  layout.is_hard = layout.width > 0;
  if (!layout.is_hard) layout.width = soft_width(lines, widest_with_blank);
  return layout;
}

std::string restored(std::string_view block, const Layout& layout) {
  const Lines lines = undoubled(block, layout);
  std::string text;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view first = lines[i];
    text += first.substr(std::min({layout.indent, first.find_first_not_of(" \t"), first.size()}));
    for (; i + 1 < lines.size(); ++i) {
      const std::string_view rest = rest_in(lines[i + 1], first);
      const auto between = joint(lines[i], rest, layout);
      if (!between) break;
      text.append(*between).append(rest);
    }
    text += '\n';
  }
  return text;
}

}  // namespace assay::ci::logs
