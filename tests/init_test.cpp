// SPDX-License-Identifier: Apache-2.0
#include "support/regex.h"
#include "tests/sandbox.h"

namespace assay::test {
namespace {

class Init : public Sandbox {
 protected:
  Init() { write("t.c", "int main(void) {\n#ifdef FAST\n  return 1;\n#endif\n}\n"); }

  bool lacks(const std::string& program) const {
    return !find_program(program, value_of(env, "PATH"));
  }

  void cmake(const std::string& body, const std::string& folder = "") const {
    write(folder + "CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.21)\nproject(demo NONE)\n" + body);
  }

  /// The outcomes of `assay init && assay run`, which must pass with no warning.
  std::map<std::string, std::string> init_and_run() const {
    shell("assay init");
    const Answer run = ask({"run"});
    EXPECT_EQ(run.status, 0) << read_file(root() / "assay.yaml") << run.log;
    EXPECT_EQ(run.text("/warnings"), "[]");
    return run.outcomes();
  }

  /// Uncomments the offered axes, and gives the cells in which a test then fails.
  Strings failing_cells_with_axes() const {
    const Regex offered(R"(# (matrix:|define:|  \w+: \[|.*\$\{\{ matrix))");
    write("assay.yaml", offered.replace(read_file(root() / "assay.yaml"), R"(\1)"));
    const Answer run = ask({"run"});
    Strings cells;
    for (const auto& failure : run.json.at("failures")) cells.push_back(failure.at("cell"));
    return cells;
  }

  std::string draft() const { return ask({"init", "-o", "-"}).text("/text"); }
};

TEST_F(Init, TurnsOnACMakeProjectsOwnTestsAndNoOthers) {
  cmake(R"(
#[[ option(DEMO_OLD "Commented out" ON) ]]
OPTION(${PROJECT_NAME}_BUILD_TESTS "Tests (all) to build" OFF)
option(DEMO_BUILD_NIGHTLY_TESTS "" OFF)
option(DEMO_USE_FAST [[Fast" # ${{ env.HOME }}
  suites: )]] OFF)
option(DEMO_INSTALL "" ON)
if(demo_BUILD_TESTS)
  add_subdirectory(tests)
endif()
)");
  write("tests/CMakeLists.txt",
        "enable_testing()\nadd_test(NAME slow COMMAND test ${DEMO_USE_FAST} != on)");
  for (const std::string folder : {"libs/other/", "third_party/"}) {
    write(folder + "CMakeLists.txt", "project(other)\noption(OTHER_TESTS \"\" OFF)");
  }

  EXPECT_THAT(init_and_run(), ElementsAre(Pair("slow", "passed")));
  EXPECT_THAT(draft(), AllOf(Not(HasSubstr("OTHER")), Not(HasSubstr("NIGHTLY"))));
  EXPECT_THAT(failing_cells_with_axes(), ElementsAre("fast=on"));
}

TEST_F(Init, FindsCMakeInASubfolderAndTakesItsDefaultPreset) {
  cmake("include(CTest)\nadd_test(NAME ${WHO} COMMAND true)", "cpp/");
  write("cpp/CMakePresets.json", R"({"version": 3, "configurePresets": [{"name": "default",
    "binaryDir": "out", "cacheVariables": {"WHO": "preset", "BUILD_TESTING": "OFF"}}]})");

  EXPECT_THAT(init_and_run(), ElementsAre(Pair("preset", "passed")));
}

TEST_F(Init, AProjectWithNoTestsIsACompileCheck) {
  cmake("");

  EXPECT_THAT(assay({"init"}).out, HasSubstr("cmake (CMakeLists.txt), with no tests"));
  EXPECT_EQ(ask({"run"}).text("/cells/0/builds/0/status"), "built");
}

TEST_F(Init, PrefersTheBuildSystemThatHasTests) {
  if (lacks("meson")) GTEST_SKIP() << "meson is not installed";
  cmake("");
  write("meson.build", R"(project('demo', 'c')
if get_option('tests').enabled()
  test('t', executable('t', 't.c', c_args: get_option('fast') ? ['-DFAST'] : []))
endif
)");
  write("meson_options.txt", R"(# option('old', type: 'boolean')
option('tests', type: 'feature', value: 'disabled')
option('fast', description: 'It\'s #1 (fast)',
       type: 'boolean', value: false)
)");

  EXPECT_THAT(init_and_run(), ElementsAre(Pair(testing::EndsWith("t"), "passed")));
  EXPECT_EQ(ask({"init", "-o", "-"}).text("/found/0/used"), "false");
  EXPECT_THAT(failing_cells_with_axes(), ElementsAre("fast=true"));
}

TEST_F(Init, RunsAMakefilesTestsInACopyAndNeverItsChores) {
  write("Makefile",
        "USE_FAST ?= 0\r\ninstall:\n\ttouch \"$$OUTSIDE/installed\"\ninclude rules.mk\n");
  write("rules.mk", "check:\n\tcc $(if $(filter 1,$(USE_FAST)),-DFAST) t.c -o t && ./t\n");

  EXPECT_THAT(init_and_run(), ElementsAre(Pair("tests", "passed")));
  EXPECT_THAT(failing_cells_with_axes(), ElementsAre("fast=1"));
  EXPECT_FALSE(fs::exists(root() / "t"));
  EXPECT_FALSE(fs::exists(outside() / "installed"));
}

TEST_F(Init, ATestTargetThatRunsNothingIsNoPass) {
  write("Makefile", "all:\n\ttouch built\ntest:\n\tfalse\n");
  write("test/data", "");
  ASSERT_EQ(assay({"init"}).status, 0);

  EXPECT_THAT(ask({"run"}).text("/failures/0/message"), HasSubstr("is up to date"));
}

TEST_F(Init, ConfiguresAnAutotoolsProject) {
  if (lacks("automake")) GTEST_SKIP() << "automake is not installed";
  write("configure.ac", R"(AC_INIT([demo], [1])
AM_INIT_AUTOMAKE([foreign serial-tests])
AC_ARG_ENABLE([fast], [AS_HELP_STRING([--enable-fast], [Be fast])])
AC_SUBST([enable_fast])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
)");
  write("Makefile.am", "check-local:\n\ttest '$(enable_fast)' != yes\n");

  EXPECT_THAT(init_and_run(), ElementsAre(Pair("tests", "passed")));
  EXPECT_THAT(failing_cells_with_axes(), ElementsAre("fast=yes"));
}

TEST_F(Init, TestsAPythonSourceLayoutAndLeavesItsMakefileAlone) {
  if (lacks("pytest")) GTEST_SKIP() << "pytest is not installed";
  fs::remove(root() / "t.c");
  write("Makefile", "everything:\n\tfalse\ntest:\n\tpytest\n");
  write("src/demo/__init__.py", "answer = 42\n");
  write("tests/test_demo.py", "import demo\ndef test_answer():\n  assert demo.answer == 42\n");
  write("vendor/test_other.py", "import absent\n");

  EXPECT_THAT(init_and_run(), ElementsAre(Pair(HasSubstr("test_answer"), "passed")));
}

TEST_F(Init, AddsPytestBesideABuildOnlyIfTheTestsAreForIt) {
  cmake("");
  write("test/helper_test.py", "import unittest\n");
  EXPECT_THAT(draft(), Not(HasSubstr("pytest")));

  write("setup.cfg", "[tool:pytest]\n");
  EXPECT_THAT(draft(), AllOf(HasSubstr("system: cmake"), HasSubstr("kind: pytest")));
}

TEST_F(Init, ChoosesAPytestCommandThatWorks) {
  write("pytest.ini", "");
  env["PATH"] = program_dir().string() + ":" + (root() / "bin").string();
  write_script("bin/pytest", "exit 127");
  EXPECT_THAT(ask({"init", "-o", "-"}).text("/notes"), HasSubstr("pytest is not installed"));

  write_script("bin/pytest-3", "");
  EXPECT_THAT(draft(), HasSubstr("run: pytest-3\n"));

  write_script(".venv/bin/pytest", "");
  EXPECT_THAT(draft(), HasSubstr("run: ${{ source.dir }}/.venv/bin/pytest\n"));
}

TEST_F(Init, ReplacesAFileOnlyWithForce) {
  cmake("");
  write("assay.yaml", "mine");

  EXPECT_EQ(assay({"init"}).status, 2);
  const std::string printed = assay({"init", "-o", "-"}).out;
  EXPECT_EQ(read_file(root() / "assay.yaml"), "mine");
  EXPECT_EQ(assay({"init", "--force"}).status, 0);
  EXPECT_EQ(read_file(root() / "assay.yaml"), printed);
}

TEST_F(Init, TheNextCommandWorksWhereverTheFileGoes) {
  cmake("", "a b/");
  commit();
  project("suites: {t: {kind: command, run: 'false'}}");
  for (const std::string flags : {"-C 'a b'", "--config 'a b/x.yaml'", "-C 'a b' -o ../../out.yaml",
                                  "-C 'a b' -o ci/y.yaml"}) {
    const std::string next = Json::parse(shell("assay init --json " + flags)).at("next");
    EXPECT_THAT(shell(next + " --dry-run"), HasSubstr("(default, cmake)")) << next;
  }
  shell("cd 'a b'; rm assay.yaml; assay init; test -f assay.yaml");
}

TEST_F(Init, WithNothingRecognisedItShowsAValidTemplate) {
  const Answer answer = ask({"init"});
  EXPECT_EQ(answer.status, 2);
  EXPECT_FALSE(fs::exists(root() / "assay.yaml"));
  EXPECT_THAT(assay({"run"}).err, HasSubstr("assay init"));

  write("assay.yaml", answer.log.substr(answer.log.find("  version: 1")));
  EXPECT_EQ(shell("assay matrix"), "default");
}

}  // namespace
}  // namespace assay::test
