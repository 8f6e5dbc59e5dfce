// SPDX-License-Identifier: Apache-2.0
#include "reports/pipeline/jenkinsfile.h"

#include <fmt/format.h>

#include <algorithm>

#include "reports/pipeline/jenkinsfile_text.h"
#include "support/encoding.h"
#include "support/regex.h"

namespace assay::reports {
namespace {

constexpr std::string_view begin_mark = "// BEGIN own steps";
constexpr std::string_view end_mark = "// END own steps";

/// Names of suites and plans have only letters, digits and a few signs, so they fit in a comment.
std::string overview(const matrix::Project& project) {
  constexpr std::size_t most_named = 12;
  Strings suites;
  for (const auto& suite : project.suites) suites.push_back(suite.name);
  std::string text =
      project.plans.empty() ? "// Suites: " + list_some(suites, most_named) + "\n" : "";
  for (const auto& plan : project.plans) {
    text +=
        fmt::format("// Plan {}: {}{}\n", plan.name,
                    plan.suites.empty() ? "builds only" : list_some(plan.suites, most_named),
                    plan.first.empty() ? "" : "; gated by " + list_some(plan.first, most_named));
  }
  return text;
}

/// A Groovy literal in which nothing is interpolated, on one line.
std::string groovy_string(std::string_view text) {
  std::string literal = "'";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\\') {
      // In octal, since Groovy reads a backslash and a `u` as an escape before it reads strings.
      literal += fmt::format("\\{:03o}", static_cast<int>(c));
    } else {
      literal.append(c == '\'' ? "\\" : "").push_back(c);
    }
  }
  return literal + "'";
}

std::string plan_parameter(const matrix::Project& project) {
  if (project.plans.empty()) return {};
  Strings names;
  for (const auto& plan : project.plans) names.push_back(groovy_string(plan.name));
  return "    choice(name: 'PLAN', choices: [" + join(names, ", ") +
         "], description: 'The cells and suites to run')\n";
}

}  // namespace

std::optional<JenkinsChoices> choices_in(std::string_view jenkinsfile) {
  const std::string text = decode_text(jenkinsfile);
  const auto lines = split_lines(text);
  const auto mark = [&](auto from, std::string_view start) {
    return std::find_if(from, lines.end(),
                        [&](auto line) { return trim(line).starts_with(start); });
  };
  const auto begin = mark(lines.begin(), begin_mark);
  const auto end = mark(begin, end_mark);
  if (end == lines.end()) return std::nullopt;
  JenkinsChoices choices;
  for (auto line = begin + 1; line != end; ++line) choices.own_steps.append(*line).append("\n");
  static const Regex shards(R"(name: 'SHARDS', defaultValue: '([1-9]\d{0,2})')");
  if (const auto match = shards.last(text)) choices.shards = *parse_integer<int>((*match)[1]);
  return choices;
}

std::string jenkinsfile(const matrix::Project& project, const Strings& location,
                        const JenkinsChoices& choices) {
  Strings assay = location;
  assay.insert(assay.begin(), "assay");
  const std::string steps =
      replace_all(replace_all(generated_steps, "@SHARDS@", std::to_string(choices.shards)),
                  "@PLAN@", plan_parameter(project));
  return fmt::format(
      "// Written by 'assay pipeline jenkins'. Only the own steps outlast writing it again.\n"
      "// Cells, builds and needs are read from the project file when a build starts.\n"
      "{}\n{}\n{}{}\n\n"
      "board = [assay: {}, seed: '', open: true, tasks: [], packs: [], bundles: []]\n{}",
      overview(project), begin_mark,
      trim(choices.own_steps).empty() ? usual_own_steps : choices.own_steps, end_mark,
      groovy_string(shell_join(assay)), steps);
}

}  // namespace assay::reports
