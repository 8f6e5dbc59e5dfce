// SPDX-License-Identifier: Apache-2.0
#include <gmock/gmock.h>

#include "ci/record/json.h"
#include "ci/record/verdict.h"
#include "support/errors.h"

namespace assay::ci {
namespace {

Verdict verdict_of(const std::vector<Result>& results, bool strict = false) {
  return judge({.start = {.strict = strict}, .end = {.finished = "yes"}, .results = results})
      .verdict;
}

Result with(Outcome outcome) {
  return {.outcome = outcome};
}

TEST(Judge, AFailureOutranksAGap) {
  for (const auto outcome : {Outcome::failed, Outcome::crashed, Outcome::timed_out}) {
    EXPECT_EQ(verdict_of({with(Outcome::passed), with(Outcome::not_run), with(outcome)}),
              Verdict::failed);
  }
  EXPECT_EQ(verdict_of({with(Outcome::passed), with(Outcome::not_run)}), Verdict::incomplete);
}

TEST(Judge, RunningOrSkippingItsWayToNothingIsIncomplete) {
  EXPECT_EQ(verdict_of({}), Verdict::incomplete);
  EXPECT_EQ(verdict_of({with(Outcome::skipped)}), Verdict::incomplete);
  EXPECT_EQ(verdict_of({with(Outcome::skipped), with(Outcome::passed)}), Verdict::passed);
}

TEST(Judge, UnmetNeedsAndFlakyTestsCountOnlyUnderStrict) {
  const std::vector<Result> unmet = {with(Outcome::passed), {.unmet_needs = true}};
  EXPECT_EQ(verdict_of(unmet), Verdict::passed);
  EXPECT_EQ(verdict_of(unmet, true), Verdict::incomplete);
  EXPECT_EQ(verdict_of({with(Outcome::flaky)}), Verdict::passed);
  EXPECT_EQ(verdict_of({with(Outcome::flaky)}, true), Verdict::failed);
}

TEST(RecordJson, ReadsBackWhatItWroteWithAxesInTheirOrder) {
  const RunStart start{
      .source = {.changes = {{.path = "a", .entry = {.mode = GitEntry::link, .id = "1"}}}},
      .cells = {{.cell = {.values = {{"z", "on"}, {"a", "3.10"}}}}}};
  const auto again = from_json_text<RunStart>(to_json_text(start));
  EXPECT_EQ(again.cells.at(0).cell.id(), "z=on,a=3.10");
  EXPECT_EQ(again.source.changes.at(0).entry, start.source.changes[0].entry);
}

TEST(RecordJson, RefusesANumberThatDoesNotFitItsField) {
  const auto line_of = [](const std::string& number) {
    return from_json_text<Failure>(R"({"frames":[{"line":)" + number + "}]}").frames.at(0).line;
  };
  EXPECT_EQ(line_of("2147483647"), 2147483647);
  for (const char* number : {"4.2e25", "2147483648", "-2147483649", "1.5"})
    EXPECT_THROW(line_of(number), WorkError) << number;
}

TEST(RecordJson, ToleratesMissingAndUnknownKeysButNoUnknownOutcome) {
  EXPECT_EQ(from_json_text<Result>(R"({"test": "T", "later": 1})").outcome, Outcome::not_run);
  EXPECT_THROW(from_json_text<Result>(R"({"outcome": "splendid"})"), WorkError);
}

}  // namespace
}  // namespace assay::ci
