// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/grouping.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "ci/triage/blame.h"
#include "ci/triage/cause.h"

namespace assay::ci {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

/// "01" is a=0,b=1.
matrix::Cell cell(std::string_view digits) {
  matrix::Cell cell;
  for (const char digit : digits) {
    cell.values.emplace_back(std::string(1, static_cast<char>('a' + cell.values.size())),
                             std::string(1, digit));
  }
  return cell;
}

std::vector<matrix::Cell> cells(const Strings& all) {
  std::vector<matrix::Cell> cells;
  for (const auto& digits : all) cells.push_back(cell(digits));
  return cells;
}

Strings explain(const Strings& failed, const Strings& passed) {
  const Blame blame = blame_axes(cells(failed), cells(passed));
  Strings words;
  for (const auto& explanation : blame.explanations)
    words.push_back(matrix::to_string(explanation.values));
  if (blame.confirmed) words.emplace_back("confirmed");
  return words;
}

TEST(BlameAxes, ConfirmsOnlyWhatTwoNeighbouringCellsShow) {
  EXPECT_THAT(explain({"10", "11"}, {"00"}), ElementsAre("a=1", "confirmed"));
  EXPECT_THAT(explain({"11"}, {"01", "10", "00"}), ElementsAre("a=1,b=1", "confirmed"));
  EXPECT_THAT(explain({"11"}, {"00"}), ElementsAre("a=1", "b=1"));
  EXPECT_THAT(explain({"100", "111"}, {"001", "010"}), ElementsAre("a=1"));
  EXPECT_THAT(explain({"111"}, {"001", "010"}), ElementsAre("a=1", "b=1,c=1"));
}

TEST(BlameAxes, ClaimsNothingWithoutAContrast) {
  EXPECT_THAT(explain({"10", "11"}, {}), IsEmpty());
  EXPECT_THAT(explain({"10", "01"}, {"00", "11"}), IsEmpty());
}

RC_GTEST_PROP(BlameAxes, EveryExplanationHoldsForEveryFailedCellAndItsCountsAreTrue, ()) {
  std::vector<matrix::Cell> failed;
  std::vector<matrix::Cell> passed;
  for (const char* digits :
       {"000", "001", "010", "011", "100", "101", "110", "111", "200", "211"}) {
    const int fate = *rc::gen::resize(100, rc::gen::inRange(0, 5));
    if (fate < 3) (fate == 0 ? failed : passed).push_back(cell(digits));
  }
  for (const auto& explanation : blame_axes(failed, passed).explanations) {
    const auto fits = [&](const matrix::Cell& candidate) {
      return std::ranges::includes(candidate.values, explanation.values);
    };
    RC_ASSERT(std::ranges::all_of(failed, fits));
    RC_ASSERT(explanation.with == std::ssize(failed) + std::ranges::count_if(passed, fits));
    RC_ASSERT(explanation.with + explanation.without == std::ssize(failed) + std::ssize(passed));
    RC_ASSERT(explanation.without > 0);
  }
}

Failure crash(const std::string& test, const Strings& functions, int line = 7) {
  Failure failure{.suite = "unit", .test = test, .outcome = Outcome::crashed, .signal = "SIGSEGV"};
  for (const auto& function : functions) {
    failure.frames.push_back({.function = function, .file = line > 0 ? "x.cpp" : "", .line = line});
  }
  return failure;
}

TEST(ShortFunctionName, KeepsScopesAndDropsTheRest) {
  EXPECT_EQ(short_function_name("std::vector<int> a::(anonymous namespace)::f<b<c>, 2>(int "
                                "(*)(char)) const [clone .isra.0]"),
            "a::f");
  EXPECT_EQ(short_function_name("a::B::operator<<(int)"), "a::B::operator<<");
  EXPECT_EQ(short_function_name("a::f[abi:cxx11](int)::{lambda(int)#1}::operator()(int) const"),
            "a::f::lambda::operator()");
}

TEST(Cause, IgnoresTheTestLinesLibraryFramesAndDepthOfRecursion) {
  const Cause cause = cause_of(crash("A", {"lib::read(int)", "lib::load()", "A_Test::TestBody()"}));
  EXPECT_EQ(cause.title, "SIGSEGV in lib::read");
  EXPECT_EQ(cause_of(crash("B",
                           {"std::copy<int>()", "read", "lib::load()", "lib::load()",
                            "B_Test::TestBody()"},
                           9))
                .id,
            cause.id);
  EXPECT_NE(cause_of(crash("A", {"lib::write(int)", "lib::load()"})).id, cause.id);
}

TEST(Cause, OfACheckIsItsFileAndWordsButNotItsNumbers) {
  const auto id = [](const std::string& file, const std::string& message) {
    return cause_of({.test = message, .message = message, .frames = {{.file = file, .line = 1}}})
        .id;
  };
  EXPECT_EQ(id("a.cpp", "off by 0.25 at (1, 3)\n  Which is: x"),
            id("a.cpp", "off by -1e-07 at (2, 4, 5)\n  Which is: y"));
  EXPECT_NE(id("a.cpp", "too big"), id("a.cpp", "too small"));
  EXPECT_NE(id("a.cpp", "too big"), id("b.cpp", "too big"));
}

TEST(Cause, KeepsBareExitsOfDifferentTestsApart) {
  EXPECT_NE(cause_of({.test = "a", .message = "exited with status 1"}).id,
            cause_of({.test = "b", .message = "exited with status 1"}).id);
}

/// A run in which test T has these failures, by cell, and passes in the other cells of a 2x2
/// matrix.
Run run_with(const std::map<std::string, Failure>& failures) {
  Run run;
  for (const std::string digits : {"00", "01", "10", "11"}) {
    const std::string id = cell(digits).id();
    run.start.cells.push_back({.cell = cell(digits)});
    const bool fails = failures.contains(digits);
    run.results.push_back({.cell = id,
                           .suite = "unit",
                           .test = "T",
                           .outcome = fails ? Outcome::crashed : Outcome::passed});
    if (!fails) continue;
    Failure& failure = run.failures.emplace_back(failures.at(digits));
    failure.id = digits;
    failure.cell = id;
    failure.group = cause_of(failure).id;
  }
  group_failures(run);
  return run;
}

TEST(GroupFailures, JoinsACrashWhoseTopFrameWasInlinedInABuildWithNoDebugInformation) {
  const auto groups = run_with({{"10", crash("T", {"lib::load()"}, 0)},
                                {"11", crash("T", {"lib::read(int)", "lib::load()"})}})
                          .groups;
  ASSERT_THAT(groups, SizeIs(1));
  EXPECT_EQ(groups[0].title, "SIGSEGV in lib::read");
  EXPECT_THAT(groups[0].failures, ElementsAre("11", "10"));
  EXPECT_EQ(matrix::to_string(groups[0].explanations.at(0).values), "a=1");
}

TEST(GroupFailures, KeepsChecksWithTheSameWordsOnDifferentLinesApart) {
  const auto check_at = [](int line) {
    return Failure{.suite = "unit",
                   .test = "T",
                   .message = "ok is false",
                   .frames = {{.file = "t.cpp", .line = line}}};
  };
  EXPECT_THAT(run_with({{"01", check_at(3)}, {"10", check_at(9)}}).groups, SizeIs(2));
  EXPECT_EQ(run_with({{"01", check_at(3)}}).groups.at(0).id,
            run_with({{"01", check_at(9)}}).groups.at(0).id);
}

TEST(GroupFailures, NamesWhatThePassesShareWhenTheFailuresShareNothing) {
  const Failure failure = crash("T", {"f()"});
  const Group group = run_with({{"01", failure}, {"10", failure}, {"11", failure}}).groups.at(0);
  EXPECT_THAT(group.explanations, IsEmpty());
  EXPECT_EQ(matrix::to_string(group.passes_only_with), "a=0,b=0");
}

TEST(GroupFailures, DoesNotCountACellThatFailedOtherwiseAsEvidence) {
  const auto groups =
      run_with({{"10", crash("T", {"lib::save()"}, 0)}, {"11", crash("T", {"lib::read(int)"})}})
          .groups;
  ASSERT_THAT(groups, SizeIs(2));
  for (const auto& group : groups) {
    EXPECT_EQ(group.cells_passed, 2);
    EXPECT_EQ(matrix::to_string(group.explanations.at(0).values), "a=1");
  }
}

TEST(CauseOf, NamesAHangThoughTheCLibraryHasNoDebugInformation) {
  const Failure hang{.outcome = Outcome::timed_out,
                     .frames = {{.module = "libc.so.6"},
                                {.function = "pthread_mutex_lock", .module = "libc.so.6"},
                                {.function = "bank::transfer(int)", .module = "bank"}}};

  EXPECT_EQ(cause_of(hang).title, "hang in bank::transfer");
}

}  // namespace
}  // namespace assay::ci
