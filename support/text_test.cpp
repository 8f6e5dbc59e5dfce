// SPDX-License-Identifier: Apache-2.0
#include "support/text.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "support/encoding.h"
#include "support/regex.h"
#include "support/secrets.h"
#include "support/streams.h"
#include "support/units.h"

namespace assay {
namespace {

using namespace std::chrono_literals;
using namespace std::string_literals;
using testing::ElementsAre;

std::string text_from(const std::string& letters) {
  return *rc::gen::container<std::string>(rc::gen::elementOf(letters));
}

RC_GTEST_PROP(Glob, AgreesWithARegularExpression, ()) {
  const std::string pattern = text_from("ab*?").substr(0, 6);
  const std::string text = text_from("ab").substr(0, 8);
  const Regex regex("\\A" + replace_all(replace_all(pattern, "?", "."), "*", ".*") + "\\z");
  RC_ASSERT(glob_match(pattern, text) == regex.found_in(text));
}

TEST(DidYouMean, OffersANearMissAndElseTheChoices) {
  EXPECT_EQ(did_you_mean("TIMOUT", {"kind", "timeout"}), "did you mean 'timeout'?");
  EXPECT_EQ(did_you_mean("colour", {"kind", "timeout"}), "choose from: kind, timeout");
}

TEST(Shorten, CutsBetweenCharacters) {
  EXPECT_EQ(shorten("a\u00e9b", 2), "a...");
  EXPECT_EQ(shorten("a\u00e9b", 4), "a\u00e9b");
}

TEST(DecodeText, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = "a\n\u00e9\U0001F600";
  EXPECT_EQ(decode_text("\xEF\xBB\xBF"
                        "a\r\n\u00e9\U0001F600"),
            clean);
  EXPECT_EQ(decode_text("\xFF\xFE"
                        "a\0\r\0\n\0\xE9\0\x3D\xD8\x00\xDE"s),
            clean);
  EXPECT_EQ(decode_text("\0a\0\n\0\xE9\xD8\x3D\xDE\x00"s), clean);
}

TEST(Printable, DropsEscapeSequencesAndReplacesWhatXmlForbids) {
  EXPECT_EQ(printable("\x1b[1;31mred\x1b[0m\x1b]0;title\a \u00e9\r\n"), "red \u00e9\n");
  EXPECT_EQ(printable("\0|\xC0\x80|\xC3"s), "\uFFFD|\uFFFD\uFFFD|\uFFFD");
}

RC_GTEST_PROP(Printable, GivesTextThatItLeavesAlone, (const std::string& bytes)) {
  const std::string text = printable(bytes);
  RC_ASSERT(printable(text) == text);
  RC_ASSERT(Regex(R"(\A[^\x00-\x08\x0b-\x1f]*\z)").found_in(text));
}

TEST(Units, AreReadAsPeopleWriteThem) {
  EXPECT_EQ(parse_duration("1h 30M"), 90min);
  EXPECT_EQ(parse_duration("1.5"), 1500ms);
  EXPECT_EQ(parse_size("20 GiB"), 20ULL << 30U);
  EXPECT_EQ(parse_size("2mb"), 2'000'000U);
  for (const char* bad : {"", "s", "-1s", "1 2", "1m 5", "1e3s", "nan", "9999999h", "5 years"}) {
    EXPECT_EQ(parse_duration(bad), std::nullopt) << bad;
  }
}

TEST(Units, AreWrittenBriefly) {
  EXPECT_THAT((Strings{format_duration(250ms), format_duration(4100ms), format_duration(192s),
                       format_size(1536)}),
              ElementsAre("250ms", "4.1s", "3m 12s", "1.5 KiB"));
}

TEST(Regex, FindsTheLastMatch) {
  EXPECT_EQ(Regex(R"(S=(\d+))").last("S=1 S=22\nS=333 S=")->at(1), "333");
  EXPECT_EQ(Regex("x*").last("ab")->at(0), "");
}

RC_GTEST_PROP(LineSplitter, GivesTheSameLinesHoweverTheStreamIsCut, ()) {
  const std::string text = text_from("ab\n");
  const auto lines_with = [&](std::size_t chunk) {
    Strings lines;
    const auto keep = [&](std::string_view line) { lines.emplace_back(line); };
    LineSplitter splitter;
    for (std::size_t at = 0; at < text.size(); at += chunk)
      splitter.feed(text.substr(at, chunk), keep);
    splitter.finish(keep);
    return lines;
  };
  RC_ASSERT(lines_with(*rc::gen::inRange<std::size_t>(1, 9)) == lines_with(1000));
  RC_ASSERT(join(lines_with(3), "") == text);
}

TEST(BoundedText, KeepsWholeLinesOfBothEndsAndCountsTheRest) {
  BoundedText text(nullptr, 8);
  text.append("one\nsecret\nsecret\nsecret\nlast\nline\n");
  EXPECT_EQ(text.text(), "one\n[21 bytes left out]\nlast\nline\n");
}

RC_GTEST_PROP(BoundedText, KeepsANotableLineWhereverItFalls, ()) {
  const Regex notable("ALARM");
  BoundedText text(&notable, 40);
  const auto add_noise = [&] {
    for (int lines = *rc::gen::inRange(0, 99); lines > 0; --lines) text.append("all is well\n");
  };
  add_noise();
  text.append("an ALARM rang\n");
  add_noise();
  RC_ASSERT(contains(text.text(), "an ALARM rang\n"));
  RC_ASSERT(text.text().size() < 220U);
}

TEST(Masker, KnowsSecretsByTheirNames) {
  const Masker masker({"HOUSE_*"});
  for (const char* name :
       {"GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "api_key", "NEXUS_PSW", "HOUSE_X"}) {
    EXPECT_TRUE(masker.is_secret(name, "release")) << name;
  }
  for (const char* name : {"PATH", "PWD", "KEYBOARD", "CACHE_KEY", "TOKENIZERS_PARALLELISM",
                           "SSH_AUTH_SOCK", "TOKEN_FILE"}) {
    EXPECT_FALSE(masker.is_secret(name, "release")) << name;
  }
}

TEST(Masker, MasksQuotedFormsAndAssignments) {
  Masker masker;
  masker.learn({{"PASSWORD", R"(it's"a\b)"}});
  EXPECT_EQ(masker.mask(R"(it's\"a\\b it'\''s"a\b)"), "*** ***");
  EXPECT_EQ(masker.mask("-DAPI_TOKEN=abcdefgh A_SECRET: 'abcdefgh' TOKEN=$FROM_ELSEWHERE"),
            "-DAPI_TOKEN=*** A_SECRET: '***' TOKEN=$FROM_ELSEWHERE");
}

TEST(Masker, MasksSettingsInLowerCaseButNotCode) {
  EXPECT_EQ(Masker().mask(
                R"(-Dpassword=abcdefgh999 {"api_key": "k3y1234567890"} --password pw123456789)"),
            R"(-Dpassword=*** {"api_key": "***"} --password ***)");
  const std::string code = "f(password=user_password, secret=secret_v2, api_key=read_k3y())";
  EXPECT_EQ(Masker().mask(code), code);
}

TEST(Masker, MasksTokensInUrls) {
  EXPECT_EQ(Masker().mask("https://0123456789abcdef0123@host/a?page=2&access_token=abc123def"),
            "https://***@host/a?page=2&access_token=***");
}

TEST(Masker, MasksValuesEachLineOfThemAndWellKnownShapes) {
  Masker masker;
  masker.learn({{"A_TOKEN", "abcdef"},
                {"B_TOKEN", "abcdef-longer"},
                {"SIGNING_KEY", "line one\r\nline two"},
                {"USE_AUTH", "1"}});
  EXPECT_EQ(masker.mask("1 abcdef-longer, abcdef; line two"), "1 ***, ***; ***");
  EXPECT_EQ(masker.mask("https://me:pw@host:80/a@b http://host:80/"),
            "https://me:***@host:80/a@b http://host:80/");
  EXPECT_EQ(masker.mask("Authorization: Bearer 0123456789 ghp_" + std::string(36, 'x')),
            "Authorization: Bearer *** ***");
}

}  // namespace
}  // namespace assay
