// SPDX-License-Identifier: Apache-2.0
#include "matrix/yaml/parse.h"

#include <gmock/gmock.h>

#include "matrix/limits.h"
#include "matrix/testing.h"

namespace assay::matrix::yaml {
namespace {

using testing::HasSubstr;

std::string flow(const Node& node) {
  if (node.is_scalar()) return node.scalar;
  if (node.type == Node::Type::empty) return "<empty>";
  Strings children;
  for (const Node& child : node.children) {
    children.push_back(node.is_map() ? child.key + ": " + flow(child) : flow(child));
  }
  return (node.is_map() ? "{" : "[") + join(children, ", ") + (node.is_map() ? "}" : "]");
}

std::string reread(std::string_view bytes) {
  const Source source(bytes, "assay.yaml");
  return flow(parse(source));
}

Problem problem_in(std::string_view bytes) {
  return problem_from([&] { reread(bytes); });
}

TEST(Yaml, ScalarsStayAsTyped) {
  EXPECT_EQ(reread("[on, 3.10, 010, ~, null, NULL, &a Null, *a]"),
            "[on, 3.10, 010, ~, null, NULL, Null, Null]");
}

TEST(Yaml, AnEmptyValueIsNotTheKeyAfterIt) {
  EXPECT_EQ(reread("a:\nnull:\nnullable: ~ # c\nb: &b\n~: null"),
            "{a: <empty>, null: <empty>, nullable: ~, b: <empty>, ~: null}");
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierMapsOverLater) {
  EXPECT_EQ(reread("x-a: &a {p: 1, q: 1}\nx-b: &b {q: 2, r: 2}\nc: {<<: [*a, *b], p: 3}"),
            "{c: {q: 1, r: 2, p: 3}}");
}

TEST(Yaml, QuotedTextMayGoOnInIndentedLines) {
  EXPECT_EQ(reread("a: \"b\n  \\\"c\"\nd:\n  'e''\n  f'\n"), "{a: b \"c, d: e' f}");
}

TEST(Yaml, TakesWhatWindowsEditorsSave) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : std::string("a: b\r\nc: d")) utf16 += {c, '\0'};

  EXPECT_EQ(reread(utf16), "{a: b, c: d}");
  EXPECT_EQ(reread("\xEF\xBB\xBF---\r\na: b\r\nc: d\r\n...\r\n"), "{a: b, c: d}");
}

TEST(Yaml, CountsColumnsInCharacters) {
  const Place place = problem_in("\xEF\xBB\xBF# ü\r\n{größe: 1, größe: 2}").place;

  EXPECT_EQ(place.line, 2);
  EXPECT_EQ(place.column, 12);
  EXPECT_EQ(place.length, 5);
}

TEST(Yaml, NamesTheMistakeBehindASyntaxError) {
  const std::vector<Refusal> refusals = {
      {"a: [b, «${{ c }}»]", "needs quotes", "double quotes"},
      {"a: {b: c,\n  d: e/«${{ f }}»}", "needs quotes"},
      {"a: {«{» b }}", "'{{'", "dollar sign"},
      {"a:\n«\t»b: c", "a tab", "spaces"},
      {"a: «\"»b\nc: d\n", "never closed"},
      {"a: «'»b\nc: 'd'\n", "never closed"},
      {"a: «\"»b\nc: d\"\n", "never closed"},
      {"a: «\"b\"/c d»", "after the closing quote"},
      {"a: b«:» c", "a colon and a space", "quotes"},
      {"a: b\n«c d»\ne: f", "'KEY: VALUE'"},
      {"a: b\n  «c:» d", "does not line up"},
      {"a:\n    b: |\n      X=it's\n  «c:» d", "does not line up"},
      {"a: «[»b, c\nd: e", "'[' is not closed"},
      {"a: [b]«]»", "not open"},
      {"a: «*.sh»", "no anchor", "quotes"},
      {"a: \"\\«d»\"", "bad escape", "single quotes"},
      {"a: «!» grep b", "tags", "quotes"},
      {"a: «\"\\0\"»", "zero byte"},
      {"a: b\n«---»\nc: d", "second YAML document"},
      {"a: b\n«<<<<<<<» HEAD\nc: d", "merge conflict"},
      {"«```yaml»\na: b\n```", "Markdown fence"},
      {"a: b\nc: d\n«a»: e", "repeated key 'a'", "line 1"},
      {"a: &a [«*a»]", "inside the value that it names"},
      {"a: {<<: «b»}", "must be a map"},
      {"«#» only a comment", "empty", "version: 1"},
  };
  for (const Refusal& refusal : refusals) expect_refused(refusal);
}

TEST(Yaml, NamesASpaceThatIsNone) {
  EXPECT_THAT(problem_in("a:\u00A0b\nc: d").cause, HasSubstr("looks like a space"));
}

TEST(Yaml, RefusesWhatIsNotText) {
  EXPECT_THAT(problem_in("").cause, HasSubstr("empty"));
  EXPECT_THAT(problem_in("\177ELF\2\1").cause, HasSubstr("0x7F is a control character"));

  const Problem latin1 = problem_in("a: b\nc: caf\xE9\n");
  EXPECT_THAT(latin1.cause, HasSubstr("0xE9 is not UTF-8"));
  EXPECT_EQ(latin1.place.line, 2);
  EXPECT_EQ(latin1.place.column, 7);
}

TEST(Yaml, RefusesAFileBeyondTheLimits) {
  std::string bomb = "a0: &a0 [x, x]\n";
  std::string tower = "a0: &a0 [x]\n";
  for (int i = 1; i < 60; ++i) {
    const std::string name = "a" + std::to_string(i);
    const std::string alias = "*a" + std::to_string(i - 1);
    bomb += join({name, ": &", name, " [", alias, ", ", alias, "]\n"}, "");
    tower += join({name, ": &", name, " [", alias, "]\n"}, "");
  }
  const std::string long_text =
      "[&a " + std::string(10'000, 'x') + ", " + join(Strings(200, "*a"), ", ") + "]";

  EXPECT_THAT(problem_in(bomb).cause, HasSubstr("aliases expanded"));
  EXPECT_THAT(problem_in(long_text).cause, HasSubstr("aliases expanded"));
  EXPECT_THAT(problem_in(tower).cause, HasSubstr("nested more than 32"));
  EXPECT_THAT(problem_in(std::string(5000, '[')).cause, HasSubstr("nested more than 32"));
  EXPECT_THAT(problem_in(std::string(limits::line_bytes + 1, 'a')).cause, HasSubstr("longer"));
  EXPECT_THAT(problem_in(std::string(limits::file_bytes + 1, '\n')).cause, HasSubstr("larger"));
}

}  // namespace
}  // namespace assay::matrix::yaml
