// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/benchmark/measurements.h"

#include <gmock/gmock.h>

#include "support/errors.h"
#include "support/text.h"

namespace assay::ci {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

std::string document(const Strings& rows) {
  return "{\n\"context\": {\"date\": \"x\"},\n\"benchmarks\": [\n{" + join(rows, "},\n{") +
         "}\n]\n}\n";
}

std::vector<std::pair<std::string, double>> times_in(const std::string& text, bool cpu = false) {
  std::vector<std::pair<std::string, double>> times;
  for (const auto& one : read_measurements(text, "out", cpu))
    times.emplace_back(one.name, one.nanoseconds);
  return times;
}

std::string refusal_of(const std::string& text) {
  try {
    read_measurements(text, "out", false);
  } catch (const UserError& error) {
    const auto& [place, cause, hint] = error.problem();
    return place.file + ":" + std::to_string(place.line) + ": " + cause;
  }
  return "accepted";
}

std::string aggregate(const std::string& name, const std::string& kind, const std::string& time) {
  return R"("name": ")" + name + "_" + kind + R"(", "run_name": ")" + name +
         R"(", "run_type": "aggregate", "aggregate_name": ")" + kind + R"(", "real_time": )" + time;
}

TEST(Measurements, ConvertUnitsAndFollowTheClock) {
  const std::string text =
      document({R"("name": "a", "real_time": 2, "cpu_time": 1, "time_unit": "ms")",
                R"("name": "b", "real_time": 1.5e+00, "cpu_time": 0.5, "time_unit": "us")"});

  EXPECT_THAT(times_in(text), ElementsAre(Pair("a", 2e6), Pair("b", 1500)));
  EXPECT_THAT(times_in(text, true), ElementsAre(Pair("a", 1e6), Pair("b", 500)));
}

TEST(Measurements, TakeTheMedianOfRepetitionsOrElseAnAggregate) {
  const std::string text = document(
      {R"("name": "a", "real_time": 9)", R"("name": "a", "real_time": 1)",
       R"("name": "a", "real_time": 2)", aggregate("a", "mean", "4"), aggregate("b", "mean", "7"),
       aggregate("b", "median", "6"), aggregate("b", "cv", "NaN"), aggregate("c", "mean", "3"),
       aggregate("family", "BigO", "null")});

  EXPECT_THAT(times_in(text), ElementsAre(Pair("a", 2), Pair("b", 6), Pair("c", 3)));
}

TEST(Measurements, KeepErrorsAndSkipsWithoutATime) {
  const auto all = read_measurements(
      document({R"("name": "a", "real_time": 5)",
                R"("name": "a", "error_occurred": true, "error_message": "no disk")",
                R"("name": "b", "skipped": true, "skip_message": "no GPU", "real_time": 0)"}),
      "out", false);

  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(all[0].outcome, Outcome::failed);
  EXPECT_EQ(all[0].message, "no disk");
  EXPECT_EQ(all[0].nanoseconds, 0);
  EXPECT_EQ(all[1].outcome, Outcome::skipped);
  EXPECT_EQ(all[1].message, "no GPU");
}

TEST(Measurements, TellApartBenchmarksOfOneName) {
  const std::string first = document({R"("name": "a", "family_index": 0, "real_time": 1)",
                                      R"("name": "a", "family_index": 1, "real_time": 2)"});

  EXPECT_THAT(times_in(first + document({R"("name": "a", "real_time": 3)"})),
              ElementsAre(Pair("a", 1), Pair("a #2", 2), Pair("a #3", 3)));
}

TEST(Measurements, AreFoundAmongOtherOutput) {
  const std::string noise =
      "\xEF\xBB\xBFloading {model} \xFF\n{\"level\": \"info\"}\n{\"open\nok: ";
  const std::string text =
      document({R"("name": "a}\"NaN", "real_time": 4, "rate": -Infinity, "label": "{")"});

  EXPECT_THAT(times_in(replace_all(noise + text + "bye }\n", "\n", "\r\n")),
              ElementsAre(Pair("a}\"NaN", 4)));
}

TEST(Measurements, ThatAreBrokenAreRefusedWithPlaceAndCause) {
  const std::string good = document({R"("name": "a", "real_time": 1)"});

  EXPECT_EQ(refusal_of(""), "out:0: it has no JSON with \"benchmarks\"");
  EXPECT_THAT(refusal_of("hi\n" + good.substr(0, good.size() - 6)),
              HasSubstr("out:5: the JSON is cut short"));
  EXPECT_EQ(refusal_of(document({R"("name": "a",, "real_time": 1)"})), "out:4: this is not JSON");
  EXPECT_EQ(refusal_of(document({R"("name": "a")"})),
            "out:1: entry 1 of \"benchmarks\" (a): it has no real_time");
  EXPECT_THAT(refusal_of(document({R"("real_time": 1)"})), HasSubstr("it has no name"));
  EXPECT_THAT(refusal_of(R"({"benchmarks": [3]})"), HasSubstr("it has no name"));
  EXPECT_THAT(refusal_of(document({R"("name": "a", "real_time": 1, "time_unit": "min")"})),
              HasSubstr("time_unit"));
  for (const std::string time : {"-1", "NaN", "\"1\"", "1e300"}) {
    EXPECT_THAT(refusal_of(document({R"("name": "a", "real_time": )" + time})),
                HasSubstr("no length of time"));
  }
  EXPECT_THAT(refusal_of(document({R"("name": "a", "real_time": 1e999)"})), HasSubstr("too large"));
}

}  // namespace
}  // namespace assay::ci
