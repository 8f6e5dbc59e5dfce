// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <map>
#include <set>

#include "matrix/draft/switches.h"
#include "matrix/settings/lines.h"

namespace assay::matrix::draft {
namespace {

constexpr std::size_t most_includes = 32;

/// The rules and switches of a makefile and of the files that it includes by name.
class Outline {
 public:
  Outline(const Tree& tree, const std::string& file) : tree_(tree) { read(file); }

  std::string goal;
  std::vector<Switch> switches;

  /// The first of them that has a rule, or nothing.
  std::string first_of(const Strings& names) const {
    const auto found =
        std::ranges::find_if(names, [&](const auto& name) { return targets_.contains(name); });
    return found == names.end() ? "" : *found;
  }

 private:
  void read(const std::string& file) {
    static const Regex include(R"(^[-s]?include\s+([\w][\w./-]*)\s*$)");
    static const Regex rule(R"(^([^\s:=][^:=]*):)");
    for (const make::Line& line : make::pasted_lines(tree_.read(file))) {
      const std::string text = make::without_comment(line.text);
      if (text.starts_with('\t')) continue;
      if (const auto assignment = make::parse_assignment(text)) {
        add_variable(std::string(assignment->name), std::string(trim(assignment->value)));
      } else if (const auto included = include.first(text)) {
        if (++includes_ <= most_includes) read(std::string((*included)[1]));
      } else if (const auto match = rule.first(text); match && !contains(text, "=")) {
        for (const std::string& target : make::words_of((*match)[1])) add_target(target);
      }
    }
  }

  void add_target(const std::string& target) {
    if (goal.empty() && !target.starts_with('.') && !contains(target, "%")) goal = target;
    targets_.insert(target);
  }

  void add_variable(const std::string& name, const std::string& value) {
    static const Regex like_a_switch(R"((?:^|_)(?:USE|WITH|ENABLE|DISABLE|NO|HAVE)_|^DEBUG$)");
    static const std::map<std::string, std::string> pairs = {
        {"0", "1"}, {"no", "yes"}, {"off", "on"}, {"OFF", "ON"}, {"false", "true"}};
    if (name == ".DEFAULT_GOAL") goal = value;
    if (!is_plain(name) || !like_a_switch.found_in(name)) return;
    for (const auto& [off, on] : pairs) {
      if ((value != off && value != on) || !variables_.insert(name).second) continue;
      switches.push_back({.name = name, .off = off, .on = on, .is_on = value == on});
    }
  }

  const Tree& tree_;
  std::set<std::string> targets_;
  std::set<std::string> variables_;
  std::size_t includes_ = 0;
};

}  // namespace

std::optional<Part> find_make(const Tree& tree) {
  static const Regex generated(
      "(?i)^# .*generated (?:by automake|from Makefile.in)|^# CMAKE generated");
  static const Regex chore(
      "^(?:help|usage|(?:un)?install|(?:dist)?clean|dist|release|publish|deploy|upload|format|fmt|"
      "lint|docs?|run)$");
  const Strings names = {"GNUmakefile", "makefile", "Makefile"};
  const auto file = std::ranges::find_if(names, [&](const auto& name) { return tree.has(name); });
  if (file == names.end() || generated.found_in(tree.read(*file))) return std::nullopt;

  const Outline outline(tree, *file);
  Part part{.tool = "make",
            .file = *file,
            .build = {"system: make", "in_source: true  # Builds in a private copy."},
            .switches = outline.switches,
            .suite_takes_switches = true};
  const Strings test_targets = {"check", "test", "tests"};
  const std::string tests = outline.first_of(test_targets);
  if (chore.found_in(outline.goal) || contains(test_targets, outline.goal)) {
    const std::string target = outline.first_of({"all", "build"});
    if (target.empty() && tests.empty()) return std::nullopt;
    part.build.push_back(target.empty()
                             ? "targets: " + *file + "  # Nothing: the suite builds what it needs."
                             : "targets: " + target);
  }
  if (!tests.empty()) part.suite = make_suite(tests, !offered_axes(part).empty());
  return part;
}

}  // namespace assay::matrix::draft
