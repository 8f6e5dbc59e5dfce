// SPDX-License-Identifier: Apache-2.0
#include "matrix/selection.h"

#include <gmock/gmock.h>

#include "matrix/testing.h"

namespace assay::matrix {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

Project example() {
  return project_of(R"(
matrix:
  a: [0, 1]
  b: [0, 1]
  c: [0, 1]
  exclude: {a: 0, c: 1}
suites:
  unit: {kind: gtest, run: x}
  slow: {kind: gtest, run: y}
plans:
  smoke: {cells: {b: 0, c: 0}, suites: unit}
  pr: {cover: pairs, suites: [slow, unit]}
  nothing: {cells: {a: 0, c: 1}}
)");
}

/// A project with `count` axes a0, a1... of the values 0 and 1, and further lines of its matrix.
Project binary_axes(int count, const std::string& lines = "") {
  std::string text = "build: {system: cmake}\nmatrix:\n";
  for (int i = 0; i < count; ++i) text += "  a" + std::to_string(i) + ": [0, 1]\n";
  return project_of(text + lines);
}

Strings ids(const std::vector<Cell>& cells) {
  Strings result;
  for (const Cell& cell : cells) result.push_back(cell.id());
  return result;
}

std::string refusal(const Project& project, const Request& request) {
  const Problem problem = problem_from([&] { select(project, request); });
  return problem.cause + " / " + problem.hint;
}

TEST(Select, TheFirstPlanIsTheDefault) {
  const Selection selection = select(example(), {});

  EXPECT_EQ(selection.plan, "smoke");
  EXPECT_THAT(ids(selection.cells), ElementsAre("a=0,b=0,c=0", "a=1,b=0,c=0"));
  EXPECT_THAT(selection.suites, ElementsAre("unit"));
}

TEST(Select, SuitesComeInTheFilesOrder) {
  EXPECT_THAT(select(example(), {.plan = "pr"}).suites, ElementsAre("unit", "slow"));
}

TEST(Select, WithoutAPlanEachFlagReplacesItsPartOfTheFirst) {
  const Selection cell = select(example(), {.cells = {"c=1,b=1,a=1"}});
  EXPECT_THAT(ids(cell.cells), ElementsAre("a=1,b=1,c=1"));
  EXPECT_THAT(cell.suites, ElementsAre("unit"));

  const Selection suite = select(example(), {.suites = {"slow"}});
  EXPECT_THAT(suite.cells, SizeIs(2));
  EXPECT_THAT(suite.suites, ElementsAre("slow"));

  EXPECT_EQ(select(example(), {.cells = {"a=1"}, .suites = {"slow"}}).plan, "");
}

TEST(Select, FlagsNarrowANamedPlan) {
  EXPECT_THAT(ids(select(example(), {.plan = "smoke", .cells = {"a=1"}}).cells),
              ElementsAre("a=1,b=0,c=0"));
  EXPECT_THAT(refusal(example(), {.plan = "smoke", .cells = {"b=1"}}),
              HasSubstr("plan 'smoke' has no cell with b=1"));
  EXPECT_THAT(refusal(example(), {.plan = "smoke", .suites = {"slow"}}),
              HasSubstr("plan 'smoke' does not have suite 'slow'"));
}

TEST(Select, NarrowingAPlansCoverAddsNoCell) {
  const Project project = binary_axes(6, "plans: {pr: {cover: pairs}}");
  Strings expected = ids(select(project, {.plan = "pr"}).cells);
  std::erase_if(expected, [](const std::string& id) { return !id.starts_with("a0=1"); });

  EXPECT_EQ(ids(select(project, {.plan = "pr", .cells = {"a0=1"}}).cells), expected);
}

TEST(Select, TermsOnOneAxisAreAlternatives) {
  EXPECT_THAT(ids(select(example(), {.cells = {"b=1", "a=1", "a=0", "c=0"}}).cells),
              ElementsAre("a=0,b=1,c=0", "a=1,b=1,c=0"));
}

TEST(Select, WholeIdsChooseJustThoseCells) {
  EXPECT_THAT(
      ids(select(example(), {.cells = {"a=1,b=1,c=1", "a=0,b=0,c=0", "a=1,b=1,c=1"}}).cells),
      ElementsAre("a=0,b=0,c=0", "a=1,b=1,c=1"));
}

TEST(Select, TheMatrixsCoverLeavesEveryCellReachable) {
  const Project thinned = binary_axes(4, "  cover: pairs");
  ASSERT_THAT(list_cells(thinned, {}), SizeIs(5));

  for (const std::string& id : ids(list_cells(binary_axes(4), {}))) {
    EXPECT_THAT(ids(select(thinned, {.cells = {id}}).cells), ElementsAre(id));
  }
}

TEST(Select, SaysThatACellIsExcluded) {
  EXPECT_THAT(refusal(example(), {.cells = {"a=1,b=1,c=1", "a=0,b=1,c=1"}}),
              HasSubstr("a=0,b=1,c=1 is excluded"));
  EXPECT_THAT(refusal(example(), {.plan = "pr", .cells = {"a=0", "c=1"}}),
              HasSubstr("a=0,c=1 is excluded"));
  EXPECT_THAT(refusal(example(), {.plan = "nothing"}),
              HasSubstr("every cell of plan 'nothing' is excluded"));
}

TEST(Select, OffersTheNearestName) {
  EXPECT_THAT(refusal(example(), {.plan = "smok"}), HasSubstr("did you mean 'smoke'"));
  EXPECT_THAT(refusal(example(), {.suites = {"unti"}}), HasSubstr("did you mean 'unit'"));
  EXPECT_THAT(refusal(example(), {.cells = {"A=0"}}), HasSubstr("did you mean 'a'"));
  EXPECT_THAT(refusal(example(), {.cells = {"a=true"}}), HasSubstr("choose from: 0, 1"));
  EXPECT_THAT(refusal(example(), {.cells = {"default"}}), HasSubstr("takes AXIS=VALUE"));
}

TEST(Select, AProjectWithoutAxesHasTheDefaultCell) {
  const Project project = project_of("build: {system: cmake}");

  EXPECT_THAT(ids(select(project, {}).cells), ElementsAre("default"));
  EXPECT_THAT(ids(select(project, {.cells = {"default"}}).cells), ElementsAre("default"));
  EXPECT_EQ(count_cells(project.matrix), 1);
  EXPECT_EQ(pair_coverage(project.matrix, {Cell()}).possible, 0);
}

TEST(ListCells, StartsFromTheWholeMatrix) {
  EXPECT_THAT(list_cells(example(), {}), SizeIs(6));
  EXPECT_THAT(list_cells(example(), {.plan = "smoke"}), SizeIs(2));
}

TEST(ListCells, IncludeBringsAnExcludedCellBackWithFirstValuesForTheRest) {
  const Project project = binary_axes(2, "  exclude: {a0: 1}\n  include: [{a0: 1}, {a1: 1}]");

  EXPECT_THAT(ids(list_cells(project, {})), ElementsAre("a0=0,a1=0", "a0=0,a1=1", "a0=1,a1=0"));
  EXPECT_EQ(count_cells(project.matrix), 3);
}

TEST(ListCells, ACoverKeepsIncludedCells) {
  const Project project = binary_axes(5, "  cover: pairs\n  include: {a1: 1, a4: 1}");

  EXPECT_THAT(ids(list_cells(project, {})), Contains("a0=0,a1=1,a2=0,a3=0,a4=1"));
}

TEST(ListCells, RefusesAHugeProductButCountsAndNarrowsIt) {
  const Project project = binary_axes(60, "  exclude: {a0: 0, a59: 0}");
  Request all_but_one;
  for (int i = 1; i < 60; ++i) all_but_one.cells.push_back("a" + std::to_string(i) + "=1");

  EXPECT_THAT(refusal(project, {}), HasSubstr("more than 10000 cells"));
  EXPECT_EQ(count_cells(project.matrix), std::uint64_t{3} << 58U);
  EXPECT_THAT(list_cells(project, all_but_one), SizeIs(2));
  EXPECT_EQ(count_cells(binary_axes(70).matrix), UINT64_MAX);
}

TEST(ListCells, RefusesTooManyTriples) {
  EXPECT_THAT(refusal(binary_axes(150, "  cover: triples"), {}), HasSubstr("use 'cover: pairs'"));
}

/// Excludes the value 1 on two of `count` axes that are one of `distances` apart, going round.
std::string exclusions(int count, const std::vector<int>& distances) {
  std::string lines = "  exclude:\n";
  for (int i = 0; i < count; ++i) {
    for (const int distance : distances) {
      lines += "  - {a" + std::to_string(i) + ": 1, a" + std::to_string((i + distance) % count) +
               ": 1}\n";
    }
  }
  return lines;
}

TEST(CountCells, DoesNotDependOnHowFarApartTiedAxesAre) {
  // Both are one ring of 61 axes.
  EXPECT_EQ(count_cells(binary_axes(61, exclusions(61, {30})).matrix),
            count_cells(binary_axes(61, exclusions(61, {1})).matrix));
}

TEST(CountCells, RefusesExclusionsThatAreTooEntangled) {
  EXPECT_THAT(problem_from([] { binary_axes(160, exclusions(160, {1, 9, 61})); }).cause,
              HasSubstr("too many axes"));
}

}  // namespace
}  // namespace assay::matrix
