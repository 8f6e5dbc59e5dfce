// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <set>

#include "matrix/draft/switches.h"

namespace assay::matrix::draft {
namespace {

std::string without_comments(const std::string& text) {
  static const Regex string_or_comment(R"(('''(?s:.*?)'''|'(?:[^'\\\n]|\\.)*')|#.*)");
  return string_or_comment.replace(text, R"(\1)");
}

std::string group_of(const Regex& pattern, std::string_view text) {
  const auto match = pattern.first(text);
  return match ? std::string((*match)[1]) : "";
}

std::vector<Switch> switches_in(const std::string& text) {
  static const Regex option(R"(\boption\s*\(\s*'([^']*)'((?:'(?:[^'\\]|\\.)*'|[^')])*)\))");
  static const Regex type(R"(\btype\s*:\s*'(\w+)')");
  static const Regex value(R"(\bvalue\s*:\s*'?(\w+))");
  static const Regex description(R"(\bdescription\s*:\s*'+((?:[^'\\]|\\.)*))");
  std::vector<Switch> switches;
  std::set<std::string_view> seen;
  for (const auto& match : all_matches(option, text)) {
    const std::string kind = group_of(type, match[2]);
    if (kind != "boolean" && kind != "feature") continue;
    if (!is_plain(match[1]) || !seen.insert(match[1]).second) continue;
    Switch& added = switches.emplace_back(Switch{.name = std::string(match[1]),
                                                 .help = group_of(description, match[2]),
                                                 .off = kind == "boolean" ? "false" : "disabled",
                                                 .on = kind == "boolean" ? "true" : "enabled"});
    added.is_on = group_of(value, match[2]) != added.off;
  }
  return switches;
}

}  // namespace

std::optional<Part> find_meson(const Tree& tree) {
  static const Regex start(R"(^\s*project\s*\(\s*(?:'([^']*)')?)");
  static const Regex scripts(R"(\Ameson\.build\z)");
  static const Regex test(R"(^\s*test\s*\()");
  const auto folder = tree.folder_with("meson.build", start);
  if (!folder) return std::nullopt;
  Part part{.tool = "meson", .file = *folder + "meson.build", .build = build_in("meson", *folder)};
  part.name = group_of(start, without_comments(tree.read(part.file)));
  const std::string options = *folder + "meson.options";
  part.switches = switches_in(
      without_comments(tree.read(tree.has(options) ? options : *folder + "meson_options.txt")));

  if (std::ranges::any_of(tree.files(*folder, scripts),
                          [&](const auto& file) { return test.found_in(tree.read(file)); })) {
    part.suite = {"kind: meson"};
    turn_tests_on(part, false);
  }
  return part;
}

}  // namespace assay::matrix::draft
