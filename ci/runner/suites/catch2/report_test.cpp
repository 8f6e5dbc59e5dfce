// SPDX-License-Identifier: Apache-2.0
#include "ci/runner/suites/catch2/report.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

namespace assay::ci {
namespace {

using testing::ElementsAre;

/// In the form that v3 writes.
std::string run_of(const std::string& cases, int failures = 0) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<Catch2TestRun name="t" rng-seed="77" xml-format-version="3" filters="&quot;a>b&quot;">)" +
         cases + R"(<OverallResults successes="0" failures=")" + std::to_string(failures) +
         R"(" expectedFailures="0" skips="0"/><OverallResultsCases failures="9"/></Catch2TestRun>)";
}

constexpr const char* skipping = R"(
  <TestCase name="needs a GPU" filename="t.cpp" line="3">
    <Skip filename="t.cpp" line="4">
      none here
    </Skip>
    <OverallResult success="true" skips="1" durationInSeconds="0.25"/>
  </TestCase>)";

constexpr const char* failing = R"(
  <TestCase name="a > b &amp; &quot;c&quot;" tags="[x]" filename="t.cpp" line="7">
    <Section name="outer" filename="t.cpp" line="8">
      <Info filename="t.cpp" line="9">size is 3</Info>
      <Expression success="false" type="CHECK" filename="t.cpp" line="10">
        <Original>n &lt; 2</Original>
        <Expanded>3 &lt; 2</Expanded>
      </Expression>
      <OverallResults successes="0" failures="1" expectedFailures="0" skipped="false"/>
    </Section>
    <Failure filename="t.cpp" line="12">gave up</Failure>
    <OverallResult success="false" skips="0" durationInSeconds="1.2e-05">
      <StdOut>
&lt;OverallResult success="true"/> &amp;lt;
      </StdOut>
    </OverallResult>
  </TestCase>)";

Catch2Report report_of(std::string_view xml) {
  Catch2Report report(nullptr);
  report.feed(xml);
  return report;
}

TEST(Catch2Report, ExplainsTheStatusOfALoneSkippedTest) {
  const auto report = report_of(run_of(skipping));
  EXPECT_EQ(report.latest()->seen.outcome, Outcome::skipped);
  EXPECT_EQ(report.latest()->seen.message, "none here");
  EXPECT_EQ(report.latest()->seen.duration, std::chrono::milliseconds(250));
  EXPECT_EQ(report.seed(), "77");
  EXPECT_TRUE(report.is_complete());
  EXPECT_TRUE(report.explains(4));
  EXPECT_FALSE(report.explains(1));
}

TEST(Catch2Report, ReadsEveryFailedAssertion) {
  const auto report = report_of(run_of(std::string(skipping) + failing, 2));
  const Observation& seen = report.latest()->seen;
  EXPECT_EQ(seen.test, "a > b & \"c\"");
  EXPECT_EQ(seen.outcome, Outcome::failed);
  EXPECT_EQ(seen.message,
            "CHECK( n < 2 )\nwith expansion: 3 < 2\nwith message: size is 3\nin section: outer\n\n"
            "t.cpp:12: gave up");
  EXPECT_THAT(seen.frames, ElementsAre(Frame{.file = "t.cpp", .line = 10}));
  EXPECT_EQ(seen.output, "<OverallResult success=\"true\"/> &lt;\n");
  EXPECT_EQ(seen.duration, Duration(12));
  EXPECT_TRUE(report.explains(42));
  EXPECT_TRUE(report.explains(2));
  EXPECT_FALSE(report.explains(99));
}

TEST(Catch2Report, DoesNotTakeTheSignalHandlersResultForAnEnd) {
  const auto report = report_of(run_of(R"(<TestCase name="a" tags="[!mayfail]">
      <FatalErrorCondition filename="t.cpp" line="2">SIGSEGV</FatalErrorCondition>
      <OverallResult success="false" skips="0"/></TestCase>)"));
  EXPECT_FALSE(report.latest()->has_ended);
}

TEST(Catch2Report, ReadsTheSameInPiecesOfAnySize) {
  const std::string xml = run_of(std::string(skipping) + failing, 2);
  const Observation whole = report_of(xml).latest()->seen;
  EXPECT_TRUE(rc::check([&] {
    Catch2Report report(nullptr);
    const auto size = *rc::gen::inRange<std::size_t>(1, 40);
    for (std::size_t at = 0; at < xml.size(); at += size) report.feed(xml.substr(at, size));
    RC_ASSERT(report.take_settled().size() == 1U);
    RC_ASSERT(report.latest()->seen.message == whole.message);
    RC_ASSERT(report.latest()->seen.output == whole.output);
  }));
}

TEST(Catch2Report, NeverEndsAFailingTestAsPassedWhereverItIsCut) {
  const std::string xml = run_of(failing, 2);
  for (std::size_t size = 0; size < xml.size(); ++size) {
    const auto report = report_of(xml.substr(0, size));
    EXPECT_FALSE(report.is_complete());
    const auto& test = report.latest();
    EXPECT_TRUE(!test || !test->has_ended || test->seen.outcome == Outcome::failed) << size;
  }
}

}  // namespace
}  // namespace assay::ci
