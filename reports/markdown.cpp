// SPDX-License-Identifier: Apache-2.0
#include "reports/markdown.h"

#include <fmt/format.h>

#include <array>
#include <span>

#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "release/votes/suggestion.h"
#include "reports/candidate/reply.h"
#include "reports/cells.h"
#include "reports/escape.h"
#include "reports/failure_text.h"
#include "reports/gaps.h"
#include "reports/investigate/history.h"
#include "reports/phrases.h"
#include "reports/timings.h"

namespace assay::reports {
namespace {

constexpr std::size_t room_for_a_list = 5'000;
constexpr std::size_t room_for_groups = 30'000;
constexpr std::size_t most_groups = 10;

std::string sentence(std::string_view text) {
  return markdown_text(shorten(text, 500));
}

std::string list_of(const Strings& items) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string line = "- " + sentence(items[i]) + "\n";
    if (text.size() + line.size() > room_for_a_list)
      return text + fmt::format("- and {} more\n", items.size() - i);
    text += line;
  }
  return text;
}

std::string section(std::string_view title, const Strings& items) {
  return items.empty() ? "" : fmt::format("\n### {}\n\n{}", title, list_of(items));
}

std::string folded(std::string_view title, std::string_view body) {
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", title, body);
}

std::string group_text(const ci::Group& group, std::size_t number, const ci::Run& run) {
  const ci::Failure& failure = *ci::find_failure(run, group.failures.front());
  std::string text = fmt::format("\n#### {}. {}\n\n", number, code_span(group.title));
  const auto item = [&](std::string_view label, const std::string& markdown) {
    if (!markdown.empty()) text += fmt::format("- **{}** {}\n", label, markdown);
  };
  Strings subjects = subjects_of(group, run);
  for (auto& subject : subjects) subject = code_span(shorten(subject, 200));
  item(failure.test.empty() ? "In" : "Test", list_some(subjects, 4));
  item("Fails", sentence(blame_phrase(group, run)));
  item("History", sentence(history_phrase(group)));
  item("Baseline", sentence(baseline_phrase(group, run)));
  item("Note", sentence(excuse_phrase(failure)));
  return text + "\n" + fenced(portable_command(failure, run), "sh") +
         folded("Error and stack", fenced(shorten(failure_outline(failure, run), 2'500)));
}

std::string groups_text(const ci::Run& run) {
  if (run.groups.empty()) return {};
  std::string text = "\n### Failures, by cause\n";
  std::size_t shown = 0;
  for (; shown < std::min(most_groups, run.groups.size()); ++shown) {
    const std::string next = group_text(run.groups[shown], shown + 1, run);
    if (text.size() + next.size() > room_for_groups) break;
    text += next;
  }
  if (shown == run.groups.size()) return text;
  return text + "\nThe HTML report has " + count_of(run.groups.size() - shown, "more group") +
         ".\n";
}

std::string timings_text(const ci::Run& run) {
  Strings lines;
  for (const auto* timing : timings_with_ratios(run)) lines.push_back(timing_line(*timing, run));
  if (lines.empty()) return {};
  return section("Benchmarks against " + code_span(against_phrase(run.start)), lines) + "\n" +
         timings_legend() + "\n";
}

}  // namespace

std::string markdown_summary(const ci::Run& run) {
  constexpr std::array headings = {"✅ Passed", "❌ Failed", "⚠️ Incomplete"};
  const ci::RunStart& start = run.start;
  const auto [verdict, reason] = ci::judge(run);
  const release::Suggestion suggestion = release::suggest_vote(run);
  std::string text = fmt::format("## {}: {}\n\n", headings.at(static_cast<std::size_t>(verdict)),
                                 sentence(reason));
  text += fmt::format("{}: {}.\n\nSuggested vote: **{}** ({}).\n", sentence(subject_phrase(start)),
                      sentence(totals_phrase(run)), release::name_of(suggestion.vote),
                      sentence(suggestion.reason));
  text += section("Not checked", all_gaps(run));
  text += section("Warnings", warnings(run));
  if (start.validation)
    text += section("Checks of the candidate", candidate_checked(*start.validation, run.builds));
  text += timings_text(run) + groups_text(run);
  if (!start.cells.empty())
    text += folded(count_of(start.cells.size(), "cell"), list_of(cell_lines(run)));
  return text + fmt::format("\nRun {}, seed {}, by assay {}.\n", code_span(start.id),
                            code_span(start.seed), code_span(start.version));
}

}  // namespace assay::reports
