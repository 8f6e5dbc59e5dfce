// SPDX-License-Identifier: Apache-2.0
#include <set>

#include "matrix/draft/switches.h"

namespace assay::matrix::draft {
namespace {

std::vector<Switch> switches_in(const std::string& text) {
  static const Regex option(
      R"(^\s*AC_ARG_ENABLE\(\s*\[?([\w-]+)\]?\s*,)"
      R"((?:[\s\[]*A[CS]_HELP_STRING\(\s*\[?--(\w+)[^,]*,\s*\[?([^\]@)]*))?)");
  std::vector<Switch> switches;
  std::set<std::string_view> seen;
  for (const auto& match : all_matches(option, text)) {
    if (!is_plain(match[1]) || !seen.insert(match[1]).second) continue;
    // The help names the form that changes the default.
    switches.push_back({.name = std::string(match[1]),
                        .help = std::string(match[3]),
                        .off = "no",
                        .on = "yes",
                        .is_on = match[2] == "disable"});
  }
  return switches;
}

/// The target that runs the tests, or nothing. Automake has `check` even without any.
std::string test_target(const Tree& tree) {
  static const Regex templates(R"(\AMakefile\.(?:am|in)\z)");
  static const Regex automake(R"(^\s*(?:TESTS\s*\+?=|check-local\s*:))");
  static const Regex rule(R"(^(?:[\w-]+ +)*(check|test)(?: +[\w-]+)* *:)");
  for (const std::string& file : tree.files("", templates)) {
    if (automake.found_in(tree.read(file))) return "check";
  }
  const std::string text = tree.read(tree.has("Makefile.am") ? "Makefile.am" : "Makefile.in");
  const auto match = rule.first(text);
  return match ? std::string((*match)[1]) : "";
}

}  // namespace

std::optional<Part> find_autotools(const Tree& tree) {
  static const Regex start(R"(^AC_INIT\(\s*\[?([^\],)]*))");
  const std::string source = tree.has("configure.ac") ? "configure.ac" : "configure.in";
  const bool is_ready = tree.has("configure") && tree.has("Makefile.in");
  if (!is_ready && !tree.has(source)) return std::nullopt;
  const std::string text = tree.read(source);
  const auto name = start.first(text);
  Part part{.tool = "autotools",
            .file = is_ready ? "configure" : source,
            .name = name ? std::string((*name)[1]) : "",
            .build = {"system: script", "in_source: true  # Builds in a private copy."},
            .switches = switches_in(text),
            .switch_prefix = "--enable-"};
  if (const std::string target = test_target(tree); !target.empty()) {
    part.suite = make_suite(target, false);
    turn_tests_on(part, false);
  }
  if (!is_ready) part.build.emplace_back("needs: {programs: [autoreconf]}");
  std::string script = is_ready ? "./configure" : "autoreconf -fi && ./configure";
  if (is_ready && !is_executable(tree.root() / "configure")) script = "sh configure";
  if (part.define.empty() && offered_axes(part).empty()) {
    part.build.push_back("shell: " + script + " && make");
  } else {
    part.build.insert(part.build.end(),
                      {"run:", "  - sh", "  - -c", "  - " + script + " \"$@\" && make",
                       "  - sh  # Options for configure follow."});
  }
  return part;
}

}  // namespace assay::matrix::draft
