// SPDX-License-Identifier: Apache-2.0
#include "ci/pipeline/scope.h"

#include <algorithm>

#include "ci/pipeline/expectation.h"
#include "ci/record/queries.h"
#include "ci/record/verification.h"
#include "matrix/cells/rows.h"
#include "support/digest.h"

namespace assay::ci {
namespace {

void add_cells(RunStart& start, const std::vector<RunCell>& cells) {
  std::map<std::string, std::size_t> positions;
  for (const auto& entry : start.cells) positions.emplace(entry.cell.id(), positions.size());
  for (const auto& entry : cells) {
    const auto [position, is_new] = positions.emplace(entry.cell.id(), start.cells.size());
    if (is_new) start.cells.push_back(entry);
    add_new(start.cells[position->second].suites, entry.suites);
    add_new(start.cells[position->second].gpu_suites, entry.gpu_suites);
  }
}

/// What weakens one part weakens the whole.
void add_terms(RunStart& start, const RunStart& part) {
  start.started = std::min(start.started, part.started);
  start.strict = start.strict || part.strict;
  start.failed_only = start.failed_only || part.failed_only || !part.purpose.empty();
  if (start.plan != part.plan) start.plan.clear();
  if (part.pack_dir.empty()) start.pack_dir.clear();
  if (start.build_dir.empty()) start.build_dir = part.build_dir;
  if (start.source.diff.empty()) start.source.diff = part.source.diff;
  if (start.against.empty()) {
    start.against = part.against;
    start.against_commit = part.against_commit;
  }
  if (!start.validation) start.validation = part.validation;
  add_new(start.gates, part.gates);
  add_new(start.unmapped, part.unmapped);
  add_new(start.other_suites, part.other_suites);
  add_new(start.other_builds, part.other_builds);
  add_new(start.idle_suites, part.idle_suites);
  add_new(start.shared_suites, part.shared_suites);
}

/// One part's selection may leave out a suite that another has, but only for other cells.
void name_what_no_part_selected(Run& run, const MergeOrder& order) {
  std::map<std::string, std::set<std::string>> unselected;
  for (const auto& input : order.inputs) {
    for (const auto& entry : input.bundle.run.start.cells) {
      for (const auto& suite : input.bundle.run.start.other_suites)
        unselected[suite].insert(entry.cell.id());
    }
  }
  RunStart& start = run.start;
  std::set<std::string> selected;
  for (const auto& entry : start.cells) {
    selected.insert(entry.suites.begin(), entry.suites.end());
    for (const auto& suite : entry.suites) unselected[suite].erase(entry.cell.id());
  }
  for (Strings* suites : {&start.other_suites, &start.idle_suites})
    std::erase_if(*suites, [&](const auto& suite) { return selected.contains(suite); });
  for (const auto& [suite, cells] : unselected) {
    if (order.expected || cells.empty() || !selected.contains(suite) ||
        contains(start.shared_suites, suite))
      continue;
    run.end.warnings.push_back("suite " + suite + " was not selected for " +
                               list_some({cells.begin(), cells.end()}, 3, "; "));
  }
  std::erase_if(start.other_builds, [&](const std::string& name) {
    std::size_t cells = 0;
    for (const auto& build : run.builds) cells += build.name == name ? build.cells.size() : 0;
    return order.expected || cells >= start.cells.size();
  });
}

/// The project file is only parsed here, for its matrix.
void order_cells_and_count_pairs(Run& run) {
  matrix::Matrix matrix;
  try {
    matrix = matrix::parse_project(run.start.config, run.start.config_path).matrix;
  } catch (const UserError&) {
    return;  // There is none, or masking broke it: then no coverage is claimed.
  }
  const auto ran = cells_that_ran(run);
  std::vector<matrix::Cell> covering;
  std::map<std::pair<matrix::Row, std::string>, RunCell> sorted;
  for (auto& entry : run.start.cells) {
    const std::string id = entry.cell.id();
    const matrix::Row row = matrix::row_of(matrix, entry.cell);
    if (ran.contains(id) && std::ranges::count(row, matrix::unset) == 0)
      covering.push_back(entry.cell);
    sorted[{row, id}] = std::move(entry);
  }
  run.start.cells.clear();
  for (auto& entry : sorted) run.start.cells.push_back(std::move(entry.second));
  const auto pairs = matrix::pair_coverage(matrix, covering);
  run.end.pairs_covered = pairs.covered;
  run.end.pairs_possible = pairs.possible;
}

}  // namespace

void add_new(Strings& list, const Strings& more) {
  if (more.empty()) return;
  std::set<std::string> known(list.begin(), list.end());
  for (const auto& item : more) {
    if (known.insert(item).second) list.push_back(item);
  }
}

RunStart start_of_merged(const MergeOrder& order) {
  const bool has_bundle = !order.inputs.empty() && !order.inputs[0].is_junit;
  RunStart start =
      has_bundle || !order.expected ? order.inputs.at(0).bundle.run.start : order.expected->start;
  start.id = short_id({utc_now(), random_seed(), random_seed()});
  start.version = order.version;
  start.strict = start.strict || order.strict;
  start.list_only = false;
  // Packs lay on other machines, so a reproduction builds for itself.
  start.shard = start.repro_of = start.baseline = start.packed_dir = "";
  start.parts.clear();
  start.cells.clear();
  if (order.expected) add_cells(start, order.expected->start.cells);
  std::set<std::string> foreign_cells;
  for (const auto& input : order.inputs) {
    const RunStart& part = input.bundle.run.start;
    add_cells(start, part.cells);
    if (!input.is_junit) add_terms(start, part);
    if (input.is_junit) foreign_cells.insert(part.cells.at(0).cell.id());
  }
  start.purpose.clear();
  // So that they do not stand in for cells of the matrix that were not selected.
  if (start.matrix_cells > 0)
    start.matrix_cells += std::min(foreign_cells.size(), UINT64_MAX - start.matrix_cells);
  if (order.expected) {
    const RunStart& expected = order.expected->start;
    start.plan = expected.plan;
    start.gates = expected.gates;
    start.other_suites = expected.other_suites;
    start.idle_suites = expected.idle_suites;
    start.baseline = expected.baseline;
    add_new(start.unmapped, expected.unmapped);
  }
  return start;
}

void complete_scope(Run& run, const MergeOrder& order) {
  if (order.expected) add_what_is_absent(run, order);
  name_what_no_part_selected(run, order);
  order_cells_and_count_pairs(run);
}

}  // namespace assay::ci
