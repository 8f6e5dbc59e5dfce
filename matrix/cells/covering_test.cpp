// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <set>

#include "matrix/selection.h"
#include "matrix/testing.h"

namespace assay::matrix {
namespace {

using Sizes = std::vector<int>;

Project project_with(const Sizes& sizes, Cover cover) {
  Project project{.matrix = {.cover = cover}};
  for (const int size : sizes) {
    Axis axis{.name = "a" + std::to_string(project.matrix.axes.size())};
    for (int value = 0; value < size; ++value) axis.values.push_back({std::to_string(value)});
    project.matrix.axes.push_back(axis);
  }
  return project;
}

/// From pairs of a number of values and a number of axes that have so many.
Sizes sizes_of(const std::vector<std::pair<int, std::size_t>>& powers) {
  Sizes sizes;
  for (const auto& [values, axes] : powers) sizes.insert(sizes.end(), axes, values);
  return sizes;
}

std::vector<Cell> product_of(const Matrix& matrix) {
  std::vector<Cell> cells = {Cell()};
  for (const Axis& axis : matrix.axes) {
    for (const Cell& start : std::exchange(cells, {})) {
      for (const AxisValue& value : axis.values) {
        cells.push_back(start);
        cells.back().values.emplace_back(axis.name, value.name);
      }
    }
  }
  return cells;
}

bool has(const std::vector<Cell>& cells, const Cell& cell) {
  return std::ranges::find(cells, cell) != cells.end();
}

std::vector<Cell> by_brute_force(const Matrix& matrix, const Selector& wanted) {
  std::vector<Cell> cells = product_of(matrix);
  std::erase_if(cells, [&](const Cell& cell) {
    return !wanted.matches(cell) || (matrix.exclude.matches(cell) && !has(matrix.include, cell));
  });
  return cells;
}

/// The pairs, and for Cover::triples the triples too, that `cells` have.
std::set<std::string> tuples_in(const std::vector<Cell>& cells, Cover cover) {
  std::set<std::string> tuples;
  for (const auto& [values] : cells) {
    for (auto a = values.begin(); a != values.end(); ++a) {
      for (auto b = a + 1; b != values.end(); ++b) {
        tuples.insert(to_string({*a, *b}));
        for (auto c = b + 1; cover == Cover::triples && c != values.end(); ++c) {
          tuples.insert(to_string({*a, *b, *c}));
        }
      }
    }
  }
  return tuples;
}

int between(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

template <typename Item>
const Item& one_of(const std::vector<Item>& items) {
  return items[static_cast<std::size_t>(between(0, static_cast<int>(items.size()) - 1))];
}

Selector any_selector(const Matrix& matrix, int alternatives, int most_terms) {
  Selector selector;
  selector.alternatives.resize(static_cast<std::size_t>(alternatives));
  for (auto& alternative : selector.alternatives) {
    for (int terms = between(most_terms - 2, most_terms); terms > 0; --terms) {
      const Axis& axis = one_of(matrix.axes);
      alternative[axis.name].push_back(one_of(axis.values).name);
    }
  }
  return selector;
}

Project any_project(Cover cover) {
  Sizes sizes(static_cast<std::size_t>(between(1, 5)));
  for (int& size : sizes) size = between(1, 3);
  Project project = project_with(sizes, cover);
  Matrix& matrix = project.matrix;
  matrix.exclude = any_selector(matrix, between(0, 4), 4);
  const auto product = product_of(matrix);
  for (int count = between(0, 2); count > 0; --count) matrix.include.push_back(one_of(product));
  project.plans.push_back({.name = "plan", .cells = any_selector(matrix, between(1, 3), 2)});
  return project;
}

TEST(Cells, AreListedAndCountedAsByBruteForce) {
  EXPECT_TRUE(rc::check([] {
    const Project project = any_project(Cover::all);
    const auto all = by_brute_force(project.matrix, Selector::everything());
    const auto planned = by_brute_force(project.matrix, project.plans[0].cells);
    const PairCoverage coverage = pair_coverage(project.matrix, planned);

    RC_ASSERT(count_cells(project.matrix) == all.size());
    RC_ASSERT(coverage.possible == tuples_in(all, Cover::pairs).size());
    RC_ASSERT(coverage.covered == tuples_in(planned, Cover::pairs).size());
    if (planned.empty()) {
      RC_ASSERT_THROWS_AS(select(project, {}), UserError);
    } else {
      RC_ASSERT(select(project, {}).cells == planned);
    }
  }));
}

TEST(Cover, HasEveryPossibleTupleAndOnlyAllowedCells) {
  EXPECT_TRUE(rc::check([] {
    const Cover cover = between(0, 1) == 0 ? Cover::pairs : Cover::triples;
    const Project project = any_project(cover);
    const auto allowed = by_brute_force(project.matrix, project.plans[0].cells);
    RC_PRE(!allowed.empty());

    const auto cells = select(project, {}).cells;

    RC_ASSERT(tuples_in(cells, cover) == tuples_in(allowed, cover));
    for (const Cell& cell : cells) RC_ASSERT(has(allowed, cell));
    for (const Cell& cell : project.matrix.include) {
      RC_ASSERT(has(cells, cell) == has(allowed, cell));
    }
  }));
}

TEST(Cover, OfPairsIsSmall) {
  const std::vector<std::pair<Sizes, std::size_t>> most_cells = {
      {sizes_of({{3, 4}}), 9},
      {sizes_of({{3, 13}}), 15},
      {sizes_of({{4, 15}, {3, 17}, {2, 29}}), 30},
      {sizes_of({{4, 1}, {3, 39}, {2, 35}}), 22},
      {sizes_of({{2, 100}}), 10},
      {sizes_of({{10, 20}}), 195},
  };
  for (const auto& [sizes, most] : most_cells) {
    const Project project = project_with(sizes, Cover::pairs);

    const auto cells = list_cells(project, {});

    EXPECT_LE(cells.size(), most);
    EXPECT_EQ(tuples_in(cells, Cover::pairs).size(), pair_coverage(project.matrix, {}).possible);
  }
}

TEST(Cover, HonoursAChainOfExclusionsInAHugeMatrix) {
  // Each axis that is 1 forces the next to be 1, so no two axes show 1 and then 0.
  Project project = project_with(sizes_of({{2, 40}}), Cover::pairs);
  const auto& axes = project.matrix.axes;
  for (std::size_t i = 1; i < axes.size(); ++i) {
    project.matrix.exclude.alternatives.push_back(
        {{axes[i - 1].name, {"1"}}, {axes[i].name, {"0"}}});
  }

  const auto cells = list_cells(project, {});

  EXPECT_EQ(cells.size(), 41);
  EXPECT_EQ(tuples_in(cells, Cover::pairs).size(), 3 * (40 * 39 / 2));
  for (const Cell& cell : cells) EXPECT_FALSE(project.matrix.exclude.matches(cell)) << cell.id();
}

TEST(Cover, IsTheSameOnEveryMachine) {
  Strings rows;
  for (const Cell& cell : list_cells(project_with({3, 2, 2, 2, 2}, Cover::pairs), {})) {
    rows.emplace_back();
    for (const auto& term : cell.values) rows.back() += term.second;
  }

  EXPECT_EQ(join(rows, " "), "00110 01001 10011 11100 20000 21111");
}

}  // namespace
}  // namespace assay::matrix
