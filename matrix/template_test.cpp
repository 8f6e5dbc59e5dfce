// SPDX-License-Identifier: Apache-2.0
#include "matrix/template.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "matrix/testing.h"
#include "matrix/words.h"
#include "support/process.h"

namespace assay::matrix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Lookup giving(const Strings& value) {
  return [value](std::string_view /*name*/) { return value; };
}

Strings words_of(std::string_view command, const Strings& value = {}) {
  return expand_words(split_words(parse_template(command)), giving(value));
}

Captured run_script(std::string_view script, const Strings& value, const Strings& appended = {}) {
  const CommandTemplate command{.words = {parse_template(script)}, .shell = true};
  Strings argv = command.argv(giving(value));
  argv.insert(argv.end(), appended.begin(), appended.end());
  const TempDir dir;
  return capture({.argv = argv, .env = {{"PATH", "/usr/bin:/bin"}}, .cwd = dir.path()});
}

/// Up to a dozen of `pieces`, joined.
std::string text_from(const Strings& pieces) {
  return join(*rc::gen::resize(12, rc::gen::container<Strings>(rc::gen::elementOf(pieces))), "");
}

TEST(Template, JoinsAListInsideTextButNotAlone) {
  EXPECT_THAT(parse_template("${{x}}").words(giving({"a", "b c"})), ElementsAre("a", "b c"));
  EXPECT_THAT(parse_template("-${{ x }}").words(giving({"a", "b"})), ElementsAre("-a b"));
  EXPECT_THAT(parse_template("${{ x }}").words(giving({})), IsEmpty());
  EXPECT_THAT(parse_template("").words(giving({})), ElementsAre(""));
}

TEST(Template, DoesNotExpandAValueAgain) {
  EXPECT_EQ(parse_template("<${{ x }}>").text(giving({"${{ x }}"})), "<${{ x }}>");
}

TEST(SplitWords, SplitsBeforeValuesGoIn) {
  EXPECT_THAT(words_of("a ${{ x }}/b '${{ x }}'", {"1 '2"}), ElementsAre("a", "1 '2/b", "1 '2"));
  EXPECT_THAT(words_of("a ${{ x }} b", {""}), ElementsAre("a", "", "b"));
}

TEST(SplitWords, QuotesMakeAListOneWord) {
  EXPECT_THAT(words_of(R"(${{ x }} "${{ x }}")", {"1", "2"}), ElementsAre("1", "2", "1 2"));
}

TEST(SplitWords, PassesPatternsAndQuotedSyntaxOn) {
  EXPECT_THAT(words_of(R"(a --filter=A.* '&&' "|" \> '' a#b x$)"),
              ElementsAre("a", "--filter=A.*", "&&", "|", ">", "", "a#b", "x$"));
  EXPECT_THAT(words_of("\na \\\n  b\n"), ElementsAre("a", "b"));
}

TEST(SplitWords, RefusesWhatOnlyAShellCouldDo) {
  for (const char* command : {"a && b", "a|b", "a >f", "a;", "a $X", "a \"${X}\"", "a `b`",
                              "a $(b)", "a # b", "~/a", "(a)", "a\nb", "a $?"}) {
    EXPECT_THAT(problem_from([&] { words_of(command); }).hint, HasSubstr("'shell:'")) << command;
  }
}

TEST(SplitWords, AgreesWithTheShellOnWhatItAccepts) {
  EXPECT_TRUE(rc::check([] {
    const std::string command =
        "printf '<%s>' first " +
        text_from({"a", "é", " ", " ", "\t", "'", "\"", "\\", "''", "\"\"", "\\\n", "'b c'",
                   "'$x;'", R"("\"\\\$\a")", "#", "=", "\\&"}) +
        "z";
    Strings words;
    try {
      words = words_of(command);
    } catch (const UserError&) {
      RC_DISCARD("refused");
    }
    RC_ASSERT(run_script(command, {}).out ==
              "<" + join(Strings(words.begin() + 2, words.end()), "><") + ">");
  }));
}

TEST(ShellScript, AValueIsTextWhereverItStands) {
  // Each script prints the value between < and >.
  const Strings scripts = {
      "printf '<%s>' ${{ x }}",
      "printf %s \"<${{ x }}>\"",
      "printf %s '<${{ x }}>'",
      "v=${{ x }}; printf %s \"<$v>\"",
      "# it's ${{ x }}\nprintf %s \\<${{ x }}\\>",
      "printf %s \"$(printf '<%s>' ${{ x }})\"",
      "printf %s \"$(case a in a) printf %s '<${{ x }}>';; esac)\"",
      "printf %s \"`printf '<%s>' ${{ x }}`\"",
      "printf %s \"<${unset:-${{ x }}}>\"",
      ": $((1 << 2))\n(printf '<%s>' ${{ x }})",
      "head -c -1 <<END\n<${{ x }}>\nEND",
      "head -c -1 <<-'E D'\n\t<${{ x }}>\n\tE D\n",
      ": <<A; head -c -1 <<\\B\nit's ${{ x }}\nA\n<${{ x }}>\nB\n",
      ": <<\"A\"\n\"\nA\nprintf '<%s>' ${{ x }}",
  };
  const auto holds_for = [](const std::string& script, const std::string& value) {
    return run_script(script, {value}).out == "<" + value + ">";
  };
  for (const std::string& script : scripts) {
    EXPECT_TRUE(holds_for(script, "a  b'\"; $(echo c) `echo d` \\ *\nEND\n")) << script;
  }
  EXPECT_TRUE(rc::check([&] {
    const std::string script = *rc::gen::elementOf(scripts);
    RC_ASSERT(holds_for(script, text_from({"a", " ", "'", "\"", "\\", "\n", "$x", "$(echo a)", "`",
                                           ";", "/*", "~", "}", ")", "\nEND\n", "é", "${{ x }}"})));
  }));
}

TEST(ShellScript, AQuotedHereDocumentStaysUnexpanded) {
  EXPECT_EQ(run_script("cat <<'E'\n$PATH `a` \\$ ${{ x }} \\\nE\necho after", {"v"}).out,
            "$PATH `a` \\$ v \\\nafter\n");
}

TEST(ShellScript, ASignBeforeAReferenceDoesNotActOnIt) {
  EXPECT_EQ(run_script(R"(printf '%s ' \${{ x }} "$${{ x }}")", {"a b"}).out, "\\a b $a b ");
}

TEST(ShellScript, AListAloneIsSeveralWords) {
  const std::string script = "printf '<%s>' a ${{ x }} -${{ x }}";
  EXPECT_EQ(run_script(script, {"1", "2 3"}).out, "<a><1><2 3><-1 2 3>");
  EXPECT_EQ(run_script(script, {}).out, "<a><->");
}

TEST(ShellScript, ArithmeticTakesOnlyNumbers) {
  const std::string script = "echo $(( (${{ x }} + 1) * 2 )) ${{ x }}";
  EXPECT_EQ(run_script(script, {"20"}).out, "42 20\n");

  const Captured refused = run_script(script, {"1+1"});
  EXPECT_NE(refused.status, 0);
  EXPECT_THAT(refused.err, HasSubstr("not a whole number"));
}

TEST(ShellScript, AppendedArgumentsAreTheScriptsOwn) {
  EXPECT_EQ(run_script("printf '<%s>' ${{ x }} \"$@\"", {"v"}, {"a b", "c"}).out, "<v><a b><c>");
}

}  // namespace
}  // namespace assay::matrix
