// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/junit.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "support/encoding.h"
#include "support/errors.h"
#include "support/files.h"

namespace assay::ci {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using namespace std::string_literals;

std::vector<JunitCase> cases_in(const std::string& body) {
  return read_junit("<testsuite name='s'>" + body + "</testsuite>", "r.xml");
}

Strings summary(const std::vector<JunitCase>& tests) {
  Strings lines;
  for (const auto& test : tests) {
    lines.push_back(test.full_name() + " " + std::string(name_of(test.outcome)) +
                    (test.is_error ? "!" : "") + (test.message.empty() ? "" : ": ") + test.message);
  }
  return lines;
}

Problem refusal(std::string_view bytes) {
  try {
    read_junit(bytes, "r.xml");
  } catch (const UserError& error) {
    return error.problem();
  }
  return {};
}

TEST(Junit, ReadsNestedSuitesInOrderWhateverTheirTotals) {
  EXPECT_THAT(
      summary(read_junit(R"(<testsuites tests="9"><testsuite><testcase name="a"/>
      <testsuite><testcase classname="K" name="a"><failure message="no"/></testcase></testsuite>
      <testcase class="P" name="b"/><testcase classname="Only"/></testsuite></testsuites>
      <?xml version="1.0"?><testsuite name="joined"><testcase/></testsuite>)",
                         "r.xml")),
      ElementsAre("a passed", "K.a failed: no", "P.b passed", "Only passed", "joined passed"));
  EXPECT_THAT(cases_in(""), IsEmpty());
}

TEST(Junit, ReadsNoseAndPytest) {
  const auto tests = cases_in(R"(
      <testcase classname="m" name="a" time="1,200.5"><error type="KeyError" message="'x'">Trace
<![CDATA[<back>]]></error><system-out>seed 4</system-out><system-err>late</system-err></testcase>
      <testcase classname="m" name="b" time="0,25"><skipped message="no GPU"/></testcase>
      <testcase classname="m" name="c" time="nan"><skipped/><failure>first
second</failure></testcase>)");
  EXPECT_THAT(summary(tests),
              ElementsAre("m.a failed!: 'x'", "m.b skipped: no GPU", "m.c failed: first\nsecond"));
  EXPECT_EQ(tests[0].output, "Trace\n<back>\nseed 4\nlate\n");
  EXPECT_EQ(tests[0].duration, std::chrono::milliseconds(1'200'500));
  EXPECT_EQ(tests[1].duration, std::chrono::milliseconds(250));
  EXPECT_EQ(tests[2].duration, Duration());
}

TEST(Junit, TellsSurefiresFlakesFromItsFailures) {
  const auto tests = cases_in(R"(
      <testcase name="a"><flakyError message="once"><stackTrace>at A</stackTrace></flakyError></testcase>
      <testcase name="b"><failure message="always"/><rerunFailure message="again"/></testcase>)");
  EXPECT_THAT(summary(tests), ElementsAre("a flaky: once", "b failed: always"));
  EXPECT_EQ(tests[0].output, "at A\n");
}

TEST(Junit, NeverPassesWhatGoogleTestOrCtestDidNotRun) {
  EXPECT_THAT(
      summary(cases_in(R"(
      <testcase name="a" status="notrun" result="suppressed"/>
      <testcase name="b" status="notrun"/>
      <testcase name="c" classname="c" status="notrun"><skipped message="SKIP_RETURN_CODE=4"/></testcase>
      <testcase name="d" status="notrun"><skipped message="Unable to find executable"/></testcase>
      <testcase name="e" status="disabled"/>
      <testcase name="f" status="fail"/>
      <testcase name="g"><failure message="g.cpp:3&#x0A;Value of: ok"/></testcase>)")),
      ElementsAre("a skipped: disabled", "b not_run: its runner did not run it",
                  "c skipped: SKIP_RETURN_CODE=4", "d not_run: Unable to find executable",
                  "e skipped: disabled", "f failed: failed, and the JUnit file gives no message",
                  "g failed: g.cpp:3: Value of: ok"));
}

TEST(Junit, ReadsCatch2) {
  EXPECT_THAT(summary(cases_in(R"(<testcase name="a/part"><error type="TEST_CASE">
FAILED:
bad rank</error></testcase>
      <testcase name="b"><skipped message="TEST_CASE tagged with !mayfail"/><failure/></testcase>)")),
              ElementsAre("a/part failed!: bad rank", "b skipped: TEST_CASE tagged with !mayfail"));
}

TEST(Junit, MakesAFailedTestOfASuitesOwnFailure) {
  EXPECT_THAT(summary(cases_in("<testcase name='a'/><error message='no database'/>")),
              ElementsAre("a passed", "s failed!: no database"));
  EXPECT_THAT(summary(read_junit("<testsuites errors='1'><testsuite name='s' failures='1'>"
                                 "<testcase name='a'/></testsuite></testsuites>",
                                 "r.xml")),
              ElementsAre("a passed",
                          "s failed!: the suite reports a failure, but none of its tests does"));
}

TEST(Junit, GivesALoneTestTheLogOfItsSuite) {
  EXPECT_EQ(cases_in("<testcase name='a'/><system-out>log</system-out>")[0].output, "log\n");
  EXPECT_EQ(cases_in("<testcase name='a'/><testcase/><system-out>log</system-out>")[0].output, "");
}

TEST(Junit, KeepsTheWorstOfOneName) {
  EXPECT_THAT(summary(cases_in(R"(<testcase name="a"/><testcase name="b"/>
      <testcase name="a"><failure message="call"/></testcase>
      <testcase name="a"><error message="tear-down"/></testcase><testcase name="a"/>)")),
              ElementsAre("a failed!: call", "b passed"));
}

TEST(Junit, ReplacesBytesThatXmlForbids) {
  const auto tests = cases_in(
      "<testcase name='a'><failure>\x1b[31mred&#27;[0m \0 &#0; \x01 \xff end\x1b</failure></testcase>"s);
  EXPECT_THAT(summary(tests), ElementsAre("a failed: red \uFFFD \uFFFD \uFFFD \uFFFD end"));
}

TEST(Junit, ReadsEveryCommonEncoding) {
  const std::string latin1 = "<testsuite>\r\n<testcase name='caf\xE9'/></testsuite>";
  std::string utf16 = "\xFF\xFE";
  for (const char c : latin1) utf16 += {c, '\0'};
  for (const auto& bytes : {utf16, "<?xml version='1.0' encoding='ISO-8859-1'?>" + latin1,
                            "\xEF\xBB\xBF\n" + replace_all(latin1, "\xE9", "\u00E9")}) {
    EXPECT_THAT(summary(read_junit(bytes, "r.xml")), ElementsAre("caf\u00E9 passed"));
  }
}

TEST(Junit, RefusesWithPlaceAndCause) {
  const Problem cut = refusal("<testsuite>\n<testcase name='a'/>\n<testcase name='b");
  EXPECT_EQ(cut.place.file, "r.xml");
  EXPECT_EQ(cut.place.line, 3);
  EXPECT_THAT(cut.cause, HasSubstr("cut off"));
  EXPECT_THAT(refusal("\n<html/>").cause, HasSubstr("its root is <html>"));
  EXPECT_THAT(refusal(" \n").cause, HasSubstr("empty"));
  EXPECT_THAT(refusal("3 passed").cause, HasSubstr("no XML"));
}

TEST(Junit, RefusesPastItsLimits) {
  std::string opening;
  for (int i = 0; i < 50'000; ++i) opening += "<testsuite>";
  EXPECT_THAT(refusal(opening + replace_all(opening, "<", "</")).cause, HasSubstr("100 deep"));
  EXPECT_THAT(refusal(std::string((std::size_t{256} << 20U) + 1, ' ')).cause, HasSubstr("256 MiB"));
}

TEST(Junit, RefusesAFileCutAnywhere) {
  const std::string whole =
      "<testsuites><testsuite><testcase name='a'/><testcase name='b'><failure><![CDATA[x]]>"
      "</failure></testcase></testsuite></testsuites>";
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_NE(refusal(whole.substr(0, size)).cause, "") << size;
  }
}

TEST(Junit, NoOutputHidesAFailureOrStaysUnprintable) {
  EXPECT_TRUE(rc::check([](const std::string& bytes) {
    const auto tests = cases_in("<testcase name='a'><system-out>" + replace_all(bytes, "<", "") +
                                "</system-out><failure/></testcase>");
    RC_ASSERT(tests.at(0).outcome == Outcome::failed);
    RC_ASSERT(tests.at(0).output == printable(tests.at(0).output));
  }));
}

TEST(Junit, AgreesWithTheCorpus) {
  const fs::path corpus =
      fs::path(read_file(program_dir() / "subjects/source-root")) / "../shared/corpus/junit";
  const auto labels = try_read_file(corpus / "expected.jsonl");
  if (!labels) GTEST_SKIP() << "needs " << corpus;
  for (const auto line : split_lines(*labels)) {
    const auto label = nlohmann::json::parse(line);
    const auto file = label.at("file").get<std::string>();
    const auto tests = read_junit(read_file(corpus / file), file);
    for (const auto outcome : {Outcome::passed, Outcome::failed, Outcome::skipped}) {
      EXPECT_EQ(std::ranges::count(tests, outcome, &JunitCase::outcome),
                label.at(std::string(name_of(outcome))).get<int>())
          << file << ' ' << name_of(outcome);
    }
  }
}

}  // namespace
}  // namespace assay::ci
