// SPDX-License-Identifier: Apache-2.0
#include "matrix/draft/draft.h"

#include <rapidcheck.h>

#include "matrix/draft/cmake_script.h"
#include "matrix/testing.h"

namespace assay::matrix {
namespace {

using testing::ElementsAre;

TEST(CMakeCalls, KnowsQuotesBracketsAndComments) {
  const auto calls =
      draft::cmake_calls("# a(1)\n#[=[ b(]]) ]=] IF ((x) # y)\n \"q \\\" #)\" [[)]])\nendif()");

  ASSERT_EQ(calls.size(), 2U);
  EXPECT_EQ(calls[0].command, "if");
  EXPECT_THAT(calls[0].arguments, ElementsAre("x", "q \\\" #)", ")"));
}

std::string any_text() {
  const Strings pieces = {
      "a",  "B",  "_",        "-",    "x-",   "cover",  "tests",    "BUILD_TESTS", "USE_", "1", " ",
      "\n", "\r", ": ",       "#",    "'",    "\"",     "\\",       "[",           "]",    "(", ")",
      ".",  "+",  "${{ a }}", "\xFF", "\x1B", "\u2028", "\xC2\x85", "---",         "*",    ","};
  return join(*rc::gen::resize(5, rc::gen::container<Strings>(rc::gen::elementOf(pieces))), "");
}

/// `text` with any text for each `@`.
std::string filled(const std::string& text) {
  std::string result;
  for (const char c : text) result += c == '@' ? any_text() : std::string(1, c);
  return result;
}

TEST(DraftProject, IsAValidProjectFileWhateverTheProjectSaysAndAlsoUncommented) {
  struct Kind {
    std::string file;
    std::string start;
    std::string options_file;
    std::string option;
  };
  const std::vector<Kind> kinds = {
      {"CMakeLists.txt", "project(\"@\")\nadd_test()\n", "a.cmake", "option(@ \"@\" @)\n"},
      {"meson.build", "project('@')\ntest()\n", "meson.options",
       "option('@', type: 'boolean', value: false, description: '@')\n"},
      {"Makefile", "all:\ncheck: @\ninclude a.mk\n", "a.mk", "USE_@ ?= 0\n"},
      {"configure.in", "AC_INIT([@])\nAC_ARG_ENABLE(@, AS_HELP_STRING(--enable-a, [@]))\n",
       "Makefile.am", "TESTS = @\n"}};
  const Regex offered(
      R"(^( *)# (matrix:$|define:$|  \S+: \[|  cover|\S+(?:: | \S+=)\$\{\{ matrix))");

  for (const Kind& kind : kinds) {
    EXPECT_TRUE(rc::check([&] {
      const TempDir dir;
      write_file(dir.path() / kind.file, filled(kind.start));
      write_file(dir.path() / kind.options_file, filled(join(Strings(12, kind.option), "")));
      write_file(
          dir.path() / "CMakePresets.json",
          filled(R"({"configurePresets": [{"name": "@", "hidden": false}, 1, {"name": 1}]})"));

      const Draft draft = draft_project(dir.path(), [](const Strings&) { return true; });

      RC_LOG() << draft.text;
      const Project plain = parse_project(draft.text, "assay.yaml");
      RC_ASSERT(plain.matrix.axes.empty() && plain.builds.size() == 1 && plain.suites.size() <= 1);
      const Project opened = parse_project(offered.replace(draft.text, R"(\1\2)"), "assay.yaml");
      RC_ASSERT(opened.matrix.axes.size() == draft.axes.size());
    }));
  }
}

}  // namespace
}  // namespace assay::matrix
