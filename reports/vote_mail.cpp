// SPDX-License-Identifier: Apache-2.0
#include "reports/vote_mail.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"
#include "release/votes/suggestion.h"
#include "reports/candidate/reply.h"
#include "reports/cells.h"
#include "reports/failure_text.h"
#include "reports/gaps.h"
#include "reports/phrases.h"
#include "reports/style.h"
#include "reports/timings.h"

namespace assay::reports {
namespace {

/// Breaks prose at spaces, as mail expects. Commands and stacks are left whole, to be copied.
std::string wrapped(std::string_view text, std::string_view first_prefix = "") {
  constexpr std::size_t width = 76;
  std::string result(first_prefix);
  std::size_t column = first_prefix.size();
  for (const auto word : split(text, ' ')) {
    if (column > first_prefix.size() && column + 1 + word.size() > width) {
      result.append("\n").append(first_prefix.size(), ' ');
      column = first_prefix.size();
    } else if (column > first_prefix.size()) {
      result += ' ';
      ++column;
    }
    result += word;
    column += word.size();
  }
  return result + "\n";
}

std::string section(std::string_view heading, const Strings& items) {
  if (items.empty()) return {};
  std::string text = fmt::format("\n{}:\n", heading);
  for (const auto& item : items) text += wrapped(item, "  * ");
  return text;
}

void append(Strings& list, const Strings& more) {
  list.insert(list.end(), more.begin(), more.end());
}

Strings names_where(const ci::Run& run, bool (*is_meant)(const ci::Result&)) {
  std::set<std::string> names;
  for (const auto& result : run.results) {
    if (is_meant(result)) names.insert(result.suite + "/" + result.test);
  }
  return {names.begin(), names.end()};
}

Strings not_checked(const ci::Run& run) {
  const ci::RunStart& start = run.start;
  Strings items;
  if (start.validation) {
    items = candidate_not_checked(*start.validation);
  } else {
    items = {"release artifacts: signatures, checksums, archive and licences" +
             (start.release_policy.empty() ? "" : " (policy " + start.release_policy + ")")};
    if (!start.source.in_git) items.emplace_back("that the source equals any commit or tag");
  }
  for (const auto& folder : start.source.outside) {
    items.push_back("that " + folder.first +
                    ", built from outside the project, equals any commit or tag");
  }
  append(items, gaps_in_run(run));
  append(items, gaps_by_choice(run));
  const Strings skipped =
      names_where(run, [](auto& r) { return r.outcome == ci::Outcome::skipped; });
  if (!skipped.empty()) items.push_back(list_some(skipped, 5) + ": skipped in one cell or more");
  return items;
}

Strings checked(const ci::Run& run) {
  const ci::RunStart& start = run.start;
  const ci::Source& source = start.source;
  Strings items = start.validation ? candidate_checked(*start.validation, run.builds)
                                   : Strings{source_phrase(start, true)};
  if (source.commit.empty() && !source.digest.empty() && !start.validation)
    items.push_back("source digest " + source.digest.substr(0, 40));
  items.push_back("on " + machine_phrase(start.machine));
  if (start.cells.empty()) return items;
  if (const Strings tools = toolchain_of(run); !tools.empty())
    items.push_back("with " + join(tools, "; "));
  std::map<std::string, std::set<std::string>> cells_by_suite;
  for (const auto& result : run.results) {
    if (ci::has_run(result.outcome)) cells_by_suite[result.suite].insert(result.cell);
  }
  for (const auto& [suite, cells] : cells_by_suite) {
    items.push_back(fmt::format("suite {} in {}", suite, count_of(cells.size(), "cell")));
  }
  items.push_back(fmt::format("{}; {}seed {}", totals_phrase(run),
                              start.plan.empty() ? "" : "plan " + start.plan + ", ", start.seed));
  if (const std::string pairs = pairs_phrase(run); !pairs.empty()) items.push_back(pairs);
  if (!run.end.timings.empty()) items.push_back("benchmarks " + ci::tally_of_timings(run));
  return items;
}

/// Every slowdown, and as many of the others as a mail has room for.
std::string timings_text(const ci::Run& run) {
  constexpr std::size_t most = 20;
  const auto timings = timings_with_ratios(run);
  Strings lines;
  for (const auto* timing : timings) {
    if (timing->pace == ci::Pace::slower || lines.size() < most)
      lines.push_back(timing_line(*timing, run));
  }
  if (lines.empty()) return {};
  if (lines.size() < timings.size())
    lines.push_back(fmt::format("and {} more", timings.size() - lines.size()));
  return section("Benchmarks against " + against_phrase(run.start), lines) +
         wrapped(timings_legend(), "  ");
}

std::string group_text(const ci::Group& group, std::size_t number, const ci::Run& run) {
  const auto failures = failures_of(group, run);
  std::string text = "\n" + wrapped(group.title, fmt::format("{}. ", number));
  text += labelled("fails", blame_phrase(group, run));
  std::set<std::string> comparisons;
  for (const auto* failure : failures) comparisons.insert(regression_phrase(*failure, run));
  if (comparisons.size() == 1) text += labelled("before", *comparisons.begin());
  text += failure_outline(*ci::find_failure(run, group.failures.front()), run);
  for (const auto* failure : failures) {
    const std::string cell = failure->cell == "default" ? "" : " in " + failure->cell;
    text +=
        labelled("repro", fmt::format("{}{} (here: {})\n{}", ci::subject_of(*failure), cell,
                                      repro_command(*failure), portable_command(*failure, run)));
    if (comparisons.size() > 1) text += labelled("before", regression_phrase(*failure, run));
  }
  return text;
}

}  // namespace

std::string vote_mail(const ci::Run& run) {
  const auto [vote, reason] = release::suggest_vote(run);
  const auto& validation = run.start.validation;
  std::string text = fmt::format("Suggested vote: {}\n", release::name_of(vote));
  if (validation)
    text = fmt::format("{}\n\n",
                       vote == release::Vote::none ? "No vote suggested" : release::name_of(vote));
  text += wrapped(reason + ".", "Reason: ");
  text += section("Not checked", not_checked(run));
  text += section("Checked", checked(run));
  if (validation) {
    text +=
        candidate_identity(validation->verification) + candidate_findings(validation->verification);
    text += section("Asked for by the candidate's own assay.yaml", validation->leniencies);
  }
  text += timings_text(run);
  text += section("Warnings", warnings(run));
  text += section("Expected failures, counted as passed",
                  names_where(run, [](auto& r) { return r.expected_failure; }));
  if (!run.start.cells.empty()) text += "\nCells:\n" + indented(join(cell_lines(run), "\n"), "  ");
  if (!run.groups.empty()) text += "\nFailures, by cause:\n";
  for (std::size_t i = 0; i < run.groups.size(); ++i) text += group_text(run.groups[i], i + 1, run);
  return text + fmt::format("\nDrafted by assay {} from run {} of {}.\n", run.start.version,
                            run.start.id, run.start.started);
}

}  // namespace assay::reports
