// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "matrix/draft/switches.h"
#include "support/encoding.h"
#include "support/errors.h"

namespace assay::matrix {
namespace draft {
namespace {

constexpr std::size_t most_defines = 20;

std::string lines_of(const Strings& lines, std::string_view indent) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}\n", indent, line);
  return text;
}

/// Text that cannot end the comment or the line that it stands in.
std::string one_line(const std::string& text) {
  static const Regex breaks(R"([\s\pZ\p{Cc}\p{Cf}]+)");
  return std::string(trim(breaks.replace(printable(text), " ")));
}

std::string matrix_text(const std::vector<Offer>& offers) {
  if (offers.empty()) return {};
  std::string text =
      "\n# The project's options. To try both values of one, uncomment its lines and their keys.\n"
      "# matrix:\n";
  for (const auto& [axis, option] : offers) {
    const bool is_on = option.is_on.value_or(false);
    const std::string help = shorten(one_line(option.help), 56);
    text += fmt::format("#   {}: [{}, {}]{}\n", axis, is_on ? option.on : option.off,
                        is_on ? option.off : option.on, help.empty() ? "" : "  # " + help);
  }
  if (offers.size() > 3) text += "#   cover: pairs  # Few cells, in which any two values meet.\n";
  return text;
}

/// The line that gives an option its value: an entry of `define`, or an item of a list.
std::string setting_line(const std::string& name, const std::string& value, bool as_item) {
  return as_item ? fmt::format("- {}={}", name, value) : fmt::format("{}: {}", name, value);
}

std::string offer_lines(const std::vector<Offer>& offers, const std::string& prefix, bool as_items,
                        std::string_view indent) {
  Strings lines;
  for (const auto& [axis, option] : offers) {
    lines.push_back("# " +
                    setting_line(prefix + option.name, "${{ matrix." + axis + " }}", as_items));
  }
  return lines_of(lines, indent);
}

std::string build_text(const Part& part, const std::vector<Offer>& offers) {
  std::string text = "\nbuild:\n" + lines_of(part.build, "  ");
  if (part.define.empty() && offers.empty()) return text;
  const bool as_args = !part.switch_prefix.empty();
  if (!as_args) text += part.define.empty() ? "  # define:\n" : "  define:\n";
  for (const auto& [name, value] : part.define) {
    text += fmt::format("    {}  # For the tests.\n",
                        setting_line(part.switch_prefix + name, value, as_args));
  }
  return text + offer_lines(offers, part.switch_prefix, as_args, "    ");
}

std::string file_text(const std::optional<Part>& build, const std::optional<Part>& python,
                      const std::vector<Offer>& offers) {
  std::string text = "# Says what 'assay run' builds and tests.\nversion: 1\n";
  std::string suites;
  if (build) {
    if (is_plain(build->name)) text += "name: " + build->name + "\n";
    text += matrix_text(offers) + build_text(*build, offers);
    if (!build->suite.empty()) {
      suites = "  tests:\n" + lines_of(build->suite, "    ");
      if (build->suite_takes_switches) suites += offer_lines(offers, "", true, "      ");
    }
  }
  if (python) {
    suites += (build ? "  python:\n" : "  tests:\n") + lines_of(python->suite, "    ");
  }
  if (!suites.empty()) return text + "\nsuites:\n" + suites;
  return text +
         "\n# No tests were found, so this only checks that the project builds. A suite looks "
         "like:\n"
         "# suites: {smoke: {kind: command, run: \"${{ build.dir }}/PROGRAM --help\"}}\n";
}

[[noreturn]] void fail_unrecognised(const fs::path& root) {
  throw UserError({.cause = "found no CMake, Meson, Autotools, Make or pytest project in " +
                            one_line(root.string()),
                   .hint =
                       "pass -C DIR if it is elsewhere, or write assay.yaml by hand:\n"
                       "  version: 1\n"
                       "  build: {system: script, in_source: true, run: ./build.sh}\n"
                       "  suites:\n"
                       "    tests: {kind: command, run: ./test.sh, cwd: \"${{ build.dir }}\"}"});
}

}  // namespace
}  // namespace draft

Draft draft_project(const fs::path& root, const draft::Probe& works) {
  using namespace draft;
  static const Regex compiled(R"((?i)\.(?:c|cc|cpp|cxx|cu|f|f90|go|rs|s)\z)");
  const Tree tree(root);
  std::vector<Part> parts;
  for (const auto find : {find_cmake, find_meson, find_autotools, find_make}) {
    if (auto part = find(tree)) parts.push_back(std::move(*part));
  }
  // Python projects keep chores in a Makefile, and its `test` only starts pytest.
  const bool only_chores =
      parts.size() == 1 && parts[0].tool == "make" && tree.files("", compiled).empty();
  const auto python = find_pytest(tree, !parts.empty() && !only_chores, works);
  if (parts.empty() && !python) fail_unrecognised(root);

  std::optional<Part> build;
  if (!parts.empty() && !(python && only_chores)) {
    build = std::ranges::min(parts, {}, [](const Part& part) { return part.suite.empty(); });
    build->define.resize(std::min(build->define.size(), most_defines));
  }
  const auto offers = build ? offered_axes(*build) : std::vector<Offer>();

  Draft result{.text = file_text(build, python, offers)};
  for (const Offer& offer : offers) result.axes.push_back(offer.axis);
  if (python) parts.push_back(*python);
  for (const Part& part : parts) {
    const bool is_used = part.build.empty() || (build && build->tool == part.tool);
    result.found.push_back({part.tool, one_line(part.file), !part.suite.empty(), is_used});
    if (is_used) result.notes.insert(result.notes.end(), part.notes.begin(), part.notes.end());
  }
  return result;
}

}  // namespace assay::matrix
