// SPDX-License-Identifier: Apache-2.0
#include "reports/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "ci/record/queries.h"
#include "ci/record/slowdowns.h"

namespace assay::reports {
namespace {

std::string build_state(const ci::Build& build) {
  const std::string name = build.name == "default" ? "" : build.name + " ";
  if (ci::is_usable(build.status)) return name + "built";
  if (build.status == ci::BuildStatus::failed) return name + "build failed";
  return name + (build.status == ci::BuildStatus::unavailable ? "unavailable" : "not built");
}

}  // namespace

Strings cell_states(const ci::Run& run) {
  std::map<std::string, ci::Counts> counts;
  for (const auto& result : run.results) counts[result.cell].add(result.outcome);
  std::set<std::string> failed_outside;
  for (const auto& failure : run.failures) {
    if (failure.test.empty() && !failure.suite.empty()) failed_outside.insert(failure.cell);
  }
  std::map<std::string, std::size_t> slower;
  for (const auto* timing : ci::slowdowns_in(run)) ++slower[timing->cell];
  const auto without_gpu = ci::cells_not_run_on_a_gpu(run);
  Strings states;
  for (const auto& entry : run.start.cells) {
    const std::string id = entry.cell.id();
    Strings parts;
    for (const auto* build : ci::builds_of(run, id)) parts.push_back(build_state(*build));
    if (without_gpu.contains(id)) parts.back() += ", not run on a GPU";
    parts.push_back(counts[id].ran() > 0 ? counts[id].text() : "no test ran");
    if (failed_outside.contains(id)) parts.emplace_back("a failure outside any test");
    if (slower.contains(id)) parts.push_back(count_of(slower[id], "benchmark") + " slower");
    states.push_back(join(parts, "; "));
  }
  return states;
}

Strings cell_lines(const ci::Run& run) {
  Strings lines = cell_states(run);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const ci::RunCell& entry = run.start.cells[i];
    lines[i] = fmt::format("{}{}: {}", entry.cell.id(), entry.experimental ? " (experimental)" : "",
                           lines[i]);
  }
  return lines;
}

std::string totals_phrase(const ci::Run& run) {
  std::string text = ci::count_outcomes(run.results).text();
  const auto expected = std::ranges::count_if(run.results, &ci::Result::expected_failure);
  if (expected > 0) {
    text.insert(text.find("passed") + 6, fmt::format(" ({} by failing as expected)", expected));
  }
  const auto quarantined = std::ranges::count_if(run.failures, &ci::Failure::quarantined);
  if (quarantined > 0)
    text += fmt::format(" ({} in quarantine)",
                        count_of(static_cast<std::size_t>(quarantined), "failure"));
  const std::size_t ran = ci::cells_that_ran(run).size();
  const std::size_t selected = run.start.cells.size();
  if (selected == 1) return text;
  return text + (ran == selected ? fmt::format(" in {} cells", ran)
                                 : fmt::format(" in {} of {} cells", ran, selected));
}

std::string pairs_phrase(const ci::Run& run) {
  if (run.end.pairs_possible == 0) return {};
  return fmt::format("{} of {} pairs of axis values ran together", run.end.pairs_covered,
                     run.end.pairs_possible);
}

Strings toolchain_of(const ci::Run& run) {
  std::set<std::string> versions;
  for (const auto& build : run.builds) {
    for (const auto& tool : build.toolchain) versions.insert(tool.second);
  }
  for (const auto& [label, digest] : run.end.images) {
    versions.insert(fmt::format("image {} ({})", label, digest));
  }
  return {versions.begin(), versions.end()};
}

}  // namespace assay::reports
