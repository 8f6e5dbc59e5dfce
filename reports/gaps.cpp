// SPDX-License-Identifier: Apache-2.0
#include "reports/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "ci/record/queries.h"
#include "reports/phrases.h"
#include "reports/timings.h"

namespace assay::reports {
namespace {

struct Gap {
  std::set<std::string> cells;
  std::set<std::string> tests;
};

Strings list_of(const std::set<std::string>& items) {
  return {items.begin(), items.end()};
}

void add_unusable_builds(const ci::Run& run, Strings& lines) {
  std::map<std::string, Gap> gaps;
  for (const auto& build : run.builds) {
    if (ci::is_usable(build.status) || build.status == ci::BuildStatus::failed) continue;
    const std::string which = build.name == "default" ? "" : "build " + build.name + " ";
    const char* state = build.status == ci::BuildStatus::unavailable ? "unavailable" : "not built";
    gaps[fmt::format("{}{}: {}", which, state, build.reason)].cells.insert(build.cells.begin(),
                                                                           build.cells.end());
  }
  for (const auto& [what, gap] : gaps) {
    lines.push_back(cells_phrase(list_of(gap.cells), run) + ": " + what);
  }
}

/// A suite that did not run because its build is missing has been told of with that build.
bool follows_from_build(const ci::Result& result, const ci::Run& run) {
  return std::ranges::any_of(ci::builds_of(run, result.cell), [&](const ci::Build* build) {
    return build->status != ci::BuildStatus::failed && build->reason == result.reason;
  });
}

void add_results_not_run(const ci::Run& run, Strings& lines) {
  std::map<std::pair<std::string, std::string>, Gap> gaps;
  for (const auto& result : run.results) {
    if (result.outcome != ci::Outcome::not_run) continue;
    if (result.test.empty() && follows_from_build(result, run)) continue;
    if (result.test.empty() && contains(run.end.gaps, result.reason)) continue;
    Gap& gap = gaps[{result.suite, result.reason}];
    gap.cells.insert(result.cell);
    gap.tests.insert(result.test);
  }
  for (const auto& [key, gap] : gaps) {
    const std::string tests =
        gap.tests.contains("") ? "" : list_some(list_of(gap.tests), 3) + " of ";
    lines.push_back(fmt::format("{}suite {} in {}: not run: {}", tests, key.first,
                                cells_phrase(list_of(gap.cells), run), key.second));
  }
}

void add_excused_tests(const ci::Run& run, Strings& lines) {
  std::map<std::string, Gap> flaky;
  std::map<std::string, Gap> quarantined;
  for (const auto& result : run.results) {
    if (result.outcome != ci::Outcome::flaky && result.quarantine.empty()) continue;
    const std::string name = result.suite + "/" + result.test;
    if (result.outcome == ci::Outcome::flaky) flaky[name].cells.insert(result.cell);
    if (result.quarantine.empty()) continue;
    Gap& gap = quarantined[result.quarantine];
    gap.tests.insert(name);
    if (!result.failure.empty()) gap.cells.insert(result.cell);
  }
  for (const auto& [name, gap] : flaky) {
    lines.push_back(name + " is flaky in " + cells_phrase(list_of(gap.cells), run));
  }
  for (const auto& [reason, gap] : quarantined) {
    lines.push_back(fmt::format(
        "quarantined: {}: {}; {}", list_some(list_of(gap.tests), 5), reason,
        gap.cells.empty() ? "no failure" : "failed in " + cells_phrase(list_of(gap.cells), run)));
  }
}

}  // namespace

Strings gaps_in_run(const ci::Run& run) {
  Strings lines = run.end.gaps;
  add_unusable_builds(run, lines);
  if (const auto cells = ci::cells_not_run_on_a_gpu(run); !cells.empty()) {
    lines.push_back(cells_phrase(list_of(cells), run) + ": built, not run on a GPU");
  }
  add_results_not_run(run, lines);
  std::set<std::string> skipping;
  for (const auto& result : run.results) {
    if (result.outcome == ci::Outcome::skipped) skipping.insert(result.cell);
  }
  for (const auto& cell : skipping.empty() ? skipping : ci::cells_that_ran(run))
    skipping.erase(cell);
  if (!skipping.empty())
    lines.push_back(cells_phrase(list_of(skipping), run) + ": every test was skipped");
  for (auto& line : timing_gaps(run)) lines.push_back(std::move(line));
  return lines;
}

Strings gaps_by_choice(const ci::Run& run) {
  const ci::RunStart& start = run.start;
  Strings lines;
  if (start.matrix_cells > start.cells.size()) {
    lines.push_back(fmt::format("{} of the matrix's {} cells: not selected",
                                start.matrix_cells - start.cells.size(), start.matrix_cells));
  }
  if (!start.pack_dir.empty() && run.results.empty()) {
    lines.push_back("every test: the builds were only packed, into " + start.pack_dir);
  } else if (!start.other_suites.empty()) {
    lines.push_back(fmt::format("{} {}: not selected",
                                start.other_suites.size() == 1 ? "suite" : "suites",
                                join(start.other_suites, ", ")));
  }
  for (const auto& build : start.other_builds) lines.push_back("build " + build + ": not selected");
  for (const auto& suite : start.idle_suites) {
    lines.push_back(fmt::format("suite {}: applies to none of the selected cells{}", suite,
                                start.other_builds.empty() ? "" : " and builds"));
  }
  if (!start.build_dir.empty()) {
    lines.push_back("the build: " + start.build_dir +
                    " was tested as it was, and may be of other source or settings");
  }
  const auto is_timed = [](const ci::Result& result) { return result.nanoseconds > 0; };
  if (start.against.empty() && std::ranges::any_of(run.results, is_timed))
    lines.emplace_back(
        "whether the benchmarks have slowed down: no baseline was given (--against)");
  if (!start.shard.empty()) lines.push_back("the tests outside shard " + start.shard);
  if (!start.test_filter.empty()) {
    lines.push_back("every test but " + list_some(start.test_filter, 3) + ": filtered out");
  }
  return lines;
}

Strings warnings(const ci::Run& run) {
  std::map<std::string, Gap> unused;
  for (const auto& build : run.builds) {
    for (const auto& name : build.unused_defines) {
      unused[name].cells.insert(build.cells.begin(), build.cells.end());
    }
  }
  Strings lines = run.end.warnings;
  constexpr std::size_t most_noted = 20;
  if (lines.size() > most_noted) {
    const std::size_t rest = lines.size() - most_noted;
    lines.resize(most_noted);
    lines.push_back("and " + count_of(rest, "more warning"));
  }
  for (const auto& [name, gap] : unused) {
    lines.push_back(fmt::format("the build did not use the define {}, so it changed nothing in {}",
                                name, cells_phrase(list_of(gap.cells), run)));
  }
  add_excused_tests(run, lines);
  for (const auto& failure : run.failures) {
    if (!failure.disputed) continue;
    lines.push_back(fmt::format("{} is disputed in {}: {}, but {}", ci::subject_of(failure),
                                cells_phrase({failure.cell}, run), failure.note,
                                first_line(failure.message)));
  }
  return lines;
}

}  // namespace assay::reports
