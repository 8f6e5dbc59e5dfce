// SPDX-License-Identifier: Apache-2.0
#include "matrix/settings/makefile.h"

#include <fmt/format.h>
#include <rapidcheck.h>

#include "matrix/settings/limits.h"
#include "matrix/testing.h"
#include "support/process.h"

namespace assay::matrix {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// "NAME=value" for each setting, or "NAME?" if it is unknown.
std::string read(const std::string& text) {
  Strings parts;
  for (const Setting& setting : read_settings(text, "config.mk").values) {
    parts.push_back(setting.name + (setting.unknown.empty() ? "=" + setting.value : "?"));
  }
  return join(parts, "|");
}

Problem refusal(const std::string& text) {
  return problem_from([&] { read(text); });
}

std::string repeated(const std::string& text, std::size_t count) {
  return join(Strings(count, text), "");
}

TEST(ReadSettings, WhatDependsOnACommandIsUnknownAndTheRestIsNot) {
  EXPECT_EQ(read("OS := $(shell uname)\nCPU != arch\nLIB = lib$(CPU)\nA = 1\nB = 1\n"
                 "ifeq ($(OS),Darwin)\nA = 2\nSAME = x\nelse\nSAME = x\nC = 3\nendif\n"
                 "D = $(if $(B),yes,$(shell false))\n"),
            "OS?|CPU?|LIB?|B=1|A?|SAME=x|C?|D=yes");
}

TEST(ReadSettings, AnIncludeMayHaveSetWhatHasNoValueYet) {
  const std::string text = "A = 1\n-include local.mk\nB ?= 1\nC = 2\nifdef X\nD = 1\nendif\nE += e";

  EXPECT_EQ(read(text), "A=1|B?|C=2|D?|E?");
  EXPECT_THAT(read_settings(text, "").not_followed, ElementsAre(2));
}

TEST(ReadSettings, ReadsAFileInsideAQuotedMail) {
  EXPECT_EQ(read("\xEF\xBB\xBFHi,\r\ninclude me in the reply, or\r\nelse it is lost. I would\r\n"
                 "define it like this:\r\n> > ```make\r\n> > A\u00A0= 1 \\\r\n> >   2\r\n"
                 "> > ifdef A\r\n> > \tB ?= on\r\n> > endif\r\n> > ```\r\n=====\r\n`C=3`\r\n"),
            "A=1 2|B=on|C=3");
}

TEST(ReadSettings, RulesSetNothing) {
  const std::string text = "A = 1\ndebug: A = 2\nall: x\n\tA=3 ./x\n\n\tA=4\nB = 5\n\tC = 6\n";

  EXPECT_EQ(read(text), "A=1|B=5|C=6");
  EXPECT_THAT(read_settings(text, "").skipped, ElementsAre(2, 4, 6));
}

TEST(ReadSettings, ACircleOrAnOpenReferenceSpoilsOnlyItsOwnValues) {
  EXPECT_EQ(read("A = $(B)\nB = x $(A)\nC = $(oops\nD = 1\n"), "A?|B?|C?|D=1");
}

TEST(ReadSettings, NamesTheLineOfWhatIsNotWhole) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ifdef A\nB = 1", "no 'endif'"},
      {"endif", "belongs to no conditional"},
      {"define A\nB = 1", "no 'endef'"},
      {"ifeq (a b)\nendif", "neither (A,B)"}};
  for (const auto& [text, cause] : cases) {
    const Problem problem = refusal("\n" + text);
    EXPECT_THAT(problem.cause, HasSubstr(cause));
    EXPECT_EQ(problem.place.line, 2);
    EXPECT_EQ(problem.place.file, "config.mk");
  }
}

TEST(ReadSettings, RefusesWhatIsPastTheLimits) {
  EXPECT_THAT(refusal(std::string(limits::settings_bytes + 1, '#')).cause, HasSubstr("larger"));
  EXPECT_THAT(refusal(repeated("ifdef A\n", 101)).cause, HasSubstr("nested"));
  EXPECT_THAT(refusal("A = " + repeated("$(", 50'000) + repeated(")", 50'000)).cause,
              HasSubstr("nested"));
  EXPECT_THAT(refusal("A := x\n" + repeated("A := $A$A\n", 60)).cause, HasSubstr("32 MiB"));
  EXPECT_THAT(refusal("A := xx\n" + repeated("A := $(subst x,$A,$A)\n", 9)).cause,
              HasSubstr("32 MiB"));
  std::string branches = repeated("ifeq ($(shell x),)\n", 99);
  for (int i = 0; i < 2000; ++i) branches += fmt::format("V{} = 1\n", i);
  EXPECT_THAT(refusal(branches + repeated("endif\n", 99)).cause, HasSubstr("32 MiB"));
  std::string empty_doubling;
  for (int i = 0; i < 60; ++i) empty_doubling += fmt::format("V{0} = $(V{1})$(V{1})\n", i, i + 1);
  EXPECT_THAT(refusal(empty_doubling).cause, HasSubstr("32 MiB"));
}

/// Makes up makefiles that set V0 to V4. A variable refers only to lower ones, so none to itself.
class Writer {
 public:
  static constexpr int variables = 5;

  explicit Writer(bool with_commands) : with_commands_(with_commands) {}

  std::string block(int depth) const {
    std::string text;
    for (int count = below(depth == 0 ? 14 : 4); count > 0; --count) {
      text += depth < 3 && below(4) == 0 ? conditional(depth) : statement();
    }
    return text;
  }

 private:
  static int below(int bound) { return *rc::gen::resize(100, rc::gen::inRange(0, bound)); }
  static std::string one_of(const Strings& texts) {
    return texts.at(below(static_cast<int>(texts.size())));
  }
  static std::string name(int bound = variables) { return fmt::format("V{}", below(bound)); }

  std::string piece(int bound, int depth) const {
    const auto inner = [&] { return value(bound, depth + 1); };
    switch (bound == 0 || depth > 1 ? 0 : below(12)) {
      case 1:
      case 2:
        return "$(" + name(bound) + ")";
      case 3:
        return "${" + name(bound) + one_of({"", ":a=b", ":%=<%>"}) + "}";
      case 4:
        return fmt::format("$(V$(firstword {} x))", below(bound));
      case 5:
        return fmt::format("$({} {},{})",
                           one_of({"filter", "filter-out", "findstring", "if", "or", "and"}),
                           inner(), inner());
      case 6:
        return fmt::format("$({},{},{})", one_of({"subst a", "if $(V0)", "patsubst a%"}), inner(),
                           inner());
      case 7:
        return "$(strip " + inner() + ")";
      case 8:
        return with_commands_ ? one_of({"$(shell echo a)", "$(shell true)"}) : "a%";
      default:
        return one_of({"a", "a", "b", "1", " ", "a b", "$$", "=", " \\\n  "});
    }
  }

  std::string value(int bound, int depth) const {
    std::string text;
    for (int count = below(3); count > 0; --count) text += piece(bound, depth);
    return text;
  }

  std::string statement() const {
    const int target = below(variables);
    const std::string start = one_of({"", "", "", "", "  ", "\t", "export ", "override "});
    const std::string sign = one_of({"=", ":=", "::=", "?=", "+=", "+="});
    switch (below(12)) {
      case 0:
        return one_of({"export ", "unexport ", "undefine ", "override undefine "}) + name() + "\n";
      case 1:
        return fmt::format("{}define V{} {}\nx{}\n# kept\nendef\n", start, target, sign,
                           value(target, 0));
      case 2:
        return one_of({"\n", "# V0 = no\n", "# goes on \\\nV1 = no\n"});
      case 3:
        return name() + (with_commands_ ? " != echo b\n" : " = a\\#b\\\\# c\n");
      default:
        return fmt::format("{}V{}{}{} {}{}\n", start, target, one_of({"", " "}), sign,
                           value(target, 0), one_of({"", "", " # why"}));
    }
  }

  std::string condition() const {
    if (below(3) == 0) return one_of({"ifdef ", "ifndef "}) + name() + "\n";
    const std::string left = value(variables, 1);
    const std::string right = value(variables, 1);
    return one_of({"ifeq ", "ifneq "}) +
           one_of({"(" + left + "," + right + ")", "\"" + left + "\" '" + right + "'"}) + "\n";
  }

  std::string conditional(int depth) const {
    std::string text = condition() + block(depth + 1);
    if (below(3) == 0) text += "else " + condition() + block(depth + 1);
    if (below(2) == 0) text += "else # other\n" + block(depth + 1);
    return text + " endif\n";
  }

  bool with_commands_;
};

/// With commands, what is not unknown must still be right.
void agrees_with_make(bool with_commands) {
  const std::string text = Writer(with_commands).block(0);
  RC_LOG() << text;
  std::string questions;
  for (int i = 0; i < Writer::variables; ++i) {
    questions += fmt::format("$(info $(if $(filter undefined,$(origin V{0})),-,=$(V{0}))@)\n", i);
  }
  const TempDir dir;
  write_file(dir.path() / "Makefile", text + questions + "all: ; @:\n");
  const Captured made = capture({.argv = {"make", "-sR"},
                                 .env = {{"PATH", value_of(current_environment(), "PATH")}},
                                 .cwd = dir.path()});
  RC_ASSERT(made.err == "");
  const std::string output = replace_all(made.out, "@\n", "@");
  const auto answers = split(output, '@');

  const Settings settings = read_settings(text, "Makefile");
  for (int i = 0; i < Writer::variables; ++i) {
    const auto found = std::ranges::find(settings.values, fmt::format("V{}", i), &Setting::name);
    if (found == settings.values.end()) {
      RC_ASSERT(std::string(answers.at(i)) == "-");
    } else if (found->unknown.empty() || !with_commands) {
      RC_ASSERT(std::string(answers.at(i)) == "=" + found->value);
    }
  }
}

TEST(ReadSettings, AgreesWithGnuMake) {
  if (!find_program("make", value_of(current_environment(), "PATH"))) {
    GTEST_SKIP() << "make is not installed";
  }
  for (int round = 0; round < 2; ++round) {
    EXPECT_TRUE(rc::check([&] { agrees_with_make(round == 1); }));
  }
}

TEST(ReadSettings, AnyTextIsReadOrRefusedWithItsLine) {
  const auto pieces = rc::gen::container<Strings>(rc::gen::elementOf(
      Strings{"A", "=",  ":=",    "+=",     "$",    "(",     ")",       "{",     ",",
              " ", "\n", "\n",    "\\",     "#",    "\t",    "\"",      ">",     "`",
              ":", "%",  "ifeq ", "ifdef ", "else", "endif", "define ", "endef", "$(if "}));
  EXPECT_TRUE(rc::check([&] {
    try {
      for (const Setting& setting : read_settings(join(*pieces, ""), "f").values) {
        RC_ASSERT(setting.line > 0 && !setting.name.empty());
      }
    } catch (const UserError& error) {
      RC_ASSERT(error.problem().place.line > 0);
    }
  }));
}

}  // namespace
}  // namespace assay::matrix
