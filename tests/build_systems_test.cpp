// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// A C project whose program exits with the value of ANSWER, so a stale build shows as an outcome.
class AnswerProject : public Sandbox {
 protected:
  AnswerProject() {
    write("answer.h", "#ifndef ANSWER\n#define ANSWER 0\n#endif\n");
    write("main.c", "#include <answer.h>\nint main(void) { return ANSWER; }\n");
  }

  bool has(const std::string& program) { return find_program(program, env["PATH"]).has_value(); }

  void settings(const std::string& build, const std::string& top = "",
                const std::string& folder = "") const {
    project(top + "\nbuild: {" + build + "}\nsuites:\n  all: {kind: command, each: " +
            "'${{ build.dir }}/" + folder + "test_*'}\n");
  }

  /// "built passed", say: the status of the build, and the verdict.
  std::string run() const {
    const Answer answer = ask({"run"});
    return answer.text("/cells/0/builds/0/status") + " " + answer.text("/verdict");
  }

  /// Builds a program from each `main*.c` into $(O). It does not know that they read a header.
  void makefile(const std::string& more = "") const {
    write("Makefile", R"(O ?= .
all: $(patsubst %.c,$(O)/test_%,$(wildcard main*.c))
$(O)/test_%: $(O)/%.o
	@$(CC) -o $@ $<
$(O)/%.o: %.c
	@$(CC) -I. -I$(OUTSIDE)/include $(CFLAGS) $(if $(VALUE),-DANSWER=$(VALUE)) -c -o $@ $<
.SECONDARY:
)" + more);
  }

  void meson_files(const std::string& more = "") const {
    write("meson_options.txt", "option('VALUE', type: 'string', value: '')\n");
    write("meson.build", R"(project('demo', 'c')
flags = ['-I)" + outside().string() +
                             R"(/include']
if get_option('VALUE') != ''
  flags += '-DANSWER=' + get_option('VALUE')
endif
foreach file : run_command('sh', '-c', 'echo main*.c', check: true).stdout().split()
  executable('test_' + file.split('.')[0], file, c_args: flags)
endforeach
)" + more);
  }

  void cmake_lists(const std::string& more = "") const {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.21)
project(demo C)
include_directories(. $ENV{OUTSIDE}/include)
if(DEFINED VALUE)
  add_compile_definitions(ANSWER=${VALUE})
endif()
file(GLOB files main*.c)
foreach(file ${files})
  cmake_path(GET file STEM name)
  add_executable(test_${name} ${file})
endforeach()
)" + more);
  }
};

class EverySystem : public AnswerProject, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    const std::string system(split(GetParam(), '_')[0]);
    if (system != "script" && !has(system)) GTEST_SKIP() << system << " is not installed";
    // Make cannot name a target with a space in it.
    env["ASSAY_STATE_DIR"] = outside() / "state";
    fs::create_directory(outside() / "include");
    makefile();
    meson_files();
    cmake_lists();
    build("");
  }

  /// `value` is that of VALUE, if not empty.
  void build(const std::string& value, const std::string& top = "") const {
    const std::string system(split(GetParam(), '_')[0]);
    const bool in_source = GetParam().ends_with("_copy");
    std::string keys = "system: " + system + (in_source ? ", in_source: true" : "");
    if (system == "script") keys += R"(, shell: 'make O="$ASSAY_BUILD_DIR"')";
    if (system == "make" && !in_source) keys += ", args: 'O=${{ build.dir }}'";
    if (!value.empty()) {
      keys += (system == "script" ? ", env" : ", define") + (": {VALUE: '" + value + "'}");
    }
    settings(keys, top, GetParam() == "meson_copy" ? "assay-build/" : "");
  }
};

INSTANTIATE_TEST_SUITE_P(Build, EverySystem,
                         testing::Values("make", "make_copy", "script", "meson", "meson_copy",
                                         "cmake_copy"),
                         [](const auto& test) { return test.param; });

TEST_P(EverySystem, KeepsCellsApartReusesTheirTreesAndRecordsTheToolchain) {
  build("${{ matrix.value }}", "matrix: {value: [0, 1]}");
  for (const std::string status : {"built", "reused"}) {
    const Answer answer = ask({"run"});
    EXPECT_EQ(answer.text("/counts/passed"), "1");
    EXPECT_EQ(answer.text("/groups/0/only_with"), R"({"value":"1"})");
    EXPECT_EQ(answer.text("/cells/0/builds/0/status"), status);
    EXPECT_EQ(answer.text("/cells/1/builds/0/status"), status);
    EXPECT_THAT(answer.text("/cells/0/builds/0/toolchain"),
                HasSubstr(shell("cc --version | head -1")));
    EXPECT_THAT(answer.log, Not(HasSubstr("did not use")));
  }
  if (has("ccache")) {
    EXPECT_NE(shell("ccache --print-stats | grep ^cache_miss | cut -f2"), "0");
  }
}

TEST_P(EverySystem, NothingStaleIsTested) {
  shell("cp main.c main_old.c");
  ASSERT_EQ(ask({"run"}).outcomes().count("test_main_old"), 1U);
  shell("rm main_old.c");
  EXPECT_THAT(ask({"run"}).outcomes(), ElementsAre(Pair("test_main", "passed")));
  shell("cp -p answer.h ../old; sed -i s/0/1/ answer.h; touch -r ../old answer.h");
  EXPECT_EQ(run(), "built failed");
}

class EveryTool : public EverySystem {};

INSTANTIATE_TEST_SUITE_P(Build, EveryTool, testing::Values("make_copy", "script", "meson"),
                         [](const auto& test) { return test.param; });

TEST_P(EveryTool, NoticesWhatChangesOutsideTheSource) {
  shell("mv answer.h ../include");
  write_script("../tools/cc", "exec " + find_program("cc", env["PATH"])->string() + R"( "$@")");
  env["PATH"] = (outside() / "tools:").string() + env["PATH"];
  ASSERT_EQ(run(), "built passed");
  shell("sed -i s/0/1/ ../include/answer.h; touch -d 2001-01-01 ../include/answer.h");
  EXPECT_EQ(run(), "built failed");
  env["CFLAGS"] = "-DANSWER=0";
  EXPECT_EQ(run(), "built passed");
  shell("sed '2s/$/ -UANSWER/' ../tools/cc >../new; cat ../new >../tools/cc");
  EXPECT_EQ(run(), "built failed");
}

TEST_P(EveryTool, AFailedBuildShowsItsFirstError) {
  write("main.c", "int main(void) {\n  return first_mistake + second_mistake;\n}\n");
  const Answer answer = ask({"run"});
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(answer.text("/groups/0/title"),
              AllOf(StartsWith("main.c:2:"), HasSubstr("first_mistake")));
}

class Make : public AnswerProject {
 protected:
  void SetUp() override {
    if (!has("make")) GTEST_SKIP() << "make is not installed";
    makefile();
    settings("system: make, in_source: true");
  }
};

TEST_F(Make, OutputsInTheSharedSourceAreNeverTestedAndTheHintNamesInSource) {
  write(".gitignore", "*.o\ntest_main\n");
  project(R"(matrix: {value: [0, 1]}
build: {system: make, define: {VALUE: '${{ matrix.value }}'}}
suites: {all: {kind: command, run: ./test_main}})");
  commit();
  for (const char* before : {"true", "true", "assay clean"}) {
    shell(before);
    const Answer answer = ask({"run"});
    EXPECT_EQ(answer.status, 3);
    EXPECT_EQ(answer.text("/counts/passed"), "0");
    EXPECT_THAT(unwrapped(answer.log), HasSubstr("set 'in_source: true'"));
  }
}

TEST_F(Make, ObjectsOfABuildByHandAreNeverTested) {
  shell("make");
  write("other.mk", "$(O)/test_main: main.o\n\t$(CC) -o $@ $<\n");
  env["ASSAY_STATE_DIR"] = outside() / "state";
  settings("system: make, args: '-f other.mk O=${{ build.dir }}'");
  EXPECT_THAT(ask({"run"}).text("/cells/0/builds/0/reason"), HasSubstr("(main.o)"));
  settings("system: make, in_source: true, define: {VALUE: 1}");
  EXPECT_EQ(run(), "built failed");
}

TEST_F(Make, AGeneratedFileInTheSourceIsAWarningOnEveryRun) {
  makefile("all: version.h\nversion.h:\n\techo >$@\n");
  write(".gitignore", "version.h\n");
  env["ASSAY_STATE_DIR"] = outside() / "state";
  settings("system: make, args: 'O=${{ build.dir }}'");
  commit();
  for (int i = 0; i < 2; ++i) {
    const Answer answer = ask({"run"});
    EXPECT_EQ(answer.status, 0);
    EXPECT_THAT(unwrapped(answer.log), HasSubstr("(version.h); set 'in_source: true'"));
  }
}

TEST_F(Make, AnIgnoredFileOrAnyVariableThatTheMakefileReadsCounts) {
  makefile("-include config.mk\n");
  write(".gitignore", "config.mk\n");
  env["ASSAY_STATE_DIR"] = outside() / "state";
  settings("system: make, args: 'O=${{ build.dir }}'");
  commit();
  ASSERT_EQ(run(), "built passed");
  env["BUILD_NUMBER"] = "2";
  EXPECT_EQ(run(), "reused passed");
  env["VALUE"] = "1";
  EXPECT_EQ(run(), "built failed");
  write("config.mk", "VALUE = 0\n");
  EXPECT_EQ(run(), "built passed");
}

TEST_F(Make, WhatTestsDoToTheTreeDoesNotReachTheNextRun) {
  project(R"(build: {system: make, in_source: true}
suites:
  all:
    kind: command
    cwd: ${{ build.dir }}
    shell: ./test_main && mkdir made && if [ -e "$OUTSIDE/spoil" ]; then rm test_main; fi
)");
  ASSERT_EQ(run(), "built passed");
  write("../spoil", "");
  EXPECT_EQ(run(), "reused passed");
  EXPECT_EQ(run(), "built passed");
}

TEST_F(Make, AVariableThatNoMakefileMentionsIsReportedOnEveryRun) {
  write("../installed.mk", "ifdef FAR\nendif\n");
  makefile("include ../../../../installed.mk\nX = $(WITH_$(Y))\n");
  settings(
      "system: make, in_source: true, "
      "define: {VALUE: 0, ANSWER: 0, LDLIBS: '', FAR: 1, WITH_Z: 1}");
  for (int i = 0; i < 2; ++i) {
    EXPECT_EQ(ask({"run"}).text("/cells/0/builds/0/unused_defines"), R"(["ANSWER"])");
  }
}

TEST_F(Make, TakesTargetsAndJobsButNoFlagsFromAMakeAroundAssay) {
  env["MAKEFLAGS"] = "i";
  makefile("other:\n\t@echo 'flags $(MAKEFLAGS)'\n\t@no-such-program\n");
  settings("system: make, in_source: true, targets: [other], jobs: 1");
  const Answer answer = ask({"run"});
  EXPECT_THAT(answer.text("/groups/0/title"), HasSubstr("no-such-program"));
  EXPECT_THAT(report(answer.text("/failures/0/log")), HasSubstr("-j1"));
}

TEST_F(Make, KeepsTheMakefilesOwnCompilerAndItsOwnUseOfCcache) {
  if (!has("ccache") || !has("clang")) GTEST_SKIP() << "needs ccache and clang";
  write("answer.h", "#ifdef __clang__\n#define ANSWER 0\n#endif\n");
  makefile("CC = ccache clang\n");
  const Answer answer = ask({"run"});
  EXPECT_EQ(answer.status, 0);
  EXPECT_THAT(answer.text("/cells/0/builds/0/toolchain/clang"), HasSubstr("clang version"));
}

class Script : public AnswerProject {
 protected:
  /// Runs the commands as a build in a private copy, and gives what they printed.
  std::string in_copy(const std::string& commands, const std::string& keys = "") const {
    write_script("../build.sh", "exec >\"$OUTSIDE/printed\" 2>&1\n" + commands);
    project("build: {system: script, in_source: true, run: '${{ env.OUTSIDE }}/build.sh'" + keys +
            "}");
    if (fs::exists(root() / ".git"))
      shell("git add assay.yaml; git commit -qm file; git tag -f v1");
    EXPECT_EQ(run(), "built passed");
    return std::string(trim(read_file(outside() / "printed")));
  }
};

TEST_F(Script, LearnsItsJobsAndFolderAndFailsWithItsLastWords) {
  write_script("build.sh",
               R"(test "$1" = "$ASSAY_BUILD_DIR" && echo "$ASSAY_JOBS $MAKEFLAGS"; exit 1)");
  settings("system: script, run: './build.sh ${{ build.dir }}', jobs: 1");
  EXPECT_EQ(ask({"run"}).text("/failures/0/message"), "the build failed: 1 -j1");
}

TEST_F(Script, TheCopyKeepsModesTimesLinksAndEmptyFolders) {
  write("../far", "far\n");
  shell(R"(chmod 750 main.c; touch -d @1000000000 main.c; mkdir -p obj/deep; echo near >file
ln -s file near; ln -s "$PWD/file" whole; ln -s ../far far; ln -s nowhere dangling)");
  EXPECT_EQ(in_copy("stat -c '%a %Y' main.c; ls obj; cat near far; readlink dangling\n"
                    "echo changed >whole; cat file"),
            "750 1000000000\ndeep\nnear\nfar\nnowhere\nchanged");
  EXPECT_EQ(read_file(root() / "file"), "near\n");
}

TEST_F(Script, TheCopyIsARepositoryOfItsOwnWithoutIgnoredFiles) {
  write(".gitignore", "*.o\n");
  write("stale.o", "");
  commit();
  shell(R"(git config user.name t; git config user.email t@example.org; mkdir unfetched
git update-index --add --cacheinfo "160000,$(git rev-parse HEAD),unfetched")");
  EXPECT_EQ(in_copy("git describe --tags --dirty; git rev-parse --git-dir; ls -d unfetched *.c\n"
                    "test ! -e stale.o"),
            "v1\n.git\nmain.c\nunfetched");
}

TEST_F(Script, ACopyOfSourceOutsideGitDoesNotTakeTheCommitOfARepositoryAroundIt) {
  write("../lib/file", "");
  commit();
  shell("git config user.name t; git config user.email t@example.org");
  EXPECT_EQ(in_copy("git rev-parse HEAD 2>/dev/null || echo none", ", source: ../lib"), "none");
}

TEST_F(Script, BuildsAnAutotoolsProjectWithoutRegeneratingIt) {
  if (!has("automake")) GTEST_SKIP() << "automake is not installed";
  write("configure.ac",
        "AC_INIT([demo], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
        "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n");
  write("Makefile.am", "bin_PROGRAMS = test_main\ntest_main_SOURCES = main.c\n");
  shell("autoreconf -i 2>&1");
  settings(
      "system: script, in_source: true, "
      "shell: './configure && make ACLOCAL=false AUTOCONF=false AUTOMAKE=false'");
  EXPECT_EQ(run(), "built passed");
  EXPECT_EQ(run(), "reused passed");
}

class Meson : public AnswerProject {
 protected:
  void SetUp() override {
    if (!has("meson")) GTEST_SKIP() << "meson is not installed";
    settings("system: meson");
  }
};

TEST_F(Meson, BuildsWhatTestsNeedAndAfterAnEditOnlyWhatItTouches) {
  write("other.c", "int main(void) { return 0; }\n");
  write("version.in", "@VCS_TAG@");
  meson_files(
      "test('other', executable('test_other', 'other.c', build_by_default: false))\n"
      "vcs_tag(input: 'version.in', output: 'version')\n");
  ASSERT_EQ(ask({"run"}).outcomes().count("test_other"), 1U);
  EXPECT_EQ(run(), "reused passed");
  write("answer.h", "#define ANSWER 1\n");
  const Answer answer = ask({"run"});
  EXPECT_EQ(answer.status, 1);
  EXPECT_THAT(report(answer.text("/cells/0/builds/0/log")),
              AllOf(HasSubstr("main.c.o"), Not(HasSubstr("other.c.o"))));
}

TEST_F(Meson, TakesTargetsAndFindsAProgramThatHasAppearedSince) {
  meson_files("executable('test_unwanted', 'main.c')\nif find_program('" + outside().string() +
              "/tool', required: false).found()\n  error('it is there')\nendif\n");
  settings("system: meson, targets: [test_main]");
  EXPECT_THAT(ask({"run"}).outcomes(), ElementsAre(Pair("test_main", "passed")));
  EXPECT_EQ(run(), "reused passed");
  write_script("../tool", "");
  EXPECT_THAT(ask({"run"}).text("/groups/0/title"),
              AllOf(StartsWith("meson.build:11:"), HasSubstr("it is there")));
}

TEST_F(Meson, AnUnknownOptionFailsTheBuild) {
  meson_files();
  settings("system: meson, define: {typo: 1}");
  EXPECT_THAT(ask({"run"}).text("/groups/0/title"), HasSubstr("typo"));
}

class CMake : public AnswerProject {};

TEST_F(CMake, APresetGivesItsGeneratorVariablesAndEnvironmentAndAChangeOfItCounts) {
  cmake_lists(R"(add_custom_target(check ALL COMMAND sh -c [[test "$LIST" = a:b]] VERBATIM)
if(NOT "$ENV{LIST}" STREQUAL "a:b" OR NOT CMAKE_GENERATOR MATCHES Makefiles)
  message(FATAL_ERROR "not the preset")
endif())");
  write("CMakeUserPresets.json", R"({"version": 4, "include": ["../base.json"],
    "configurePresets": [{"name": "mine", "inherits": "base"}]})");
  write("CMakePresets.json", R"({"version": 4})");
  write("../base.json", R"({"version": 4, "configurePresets": [{"name": "base",
    "generator": "Unix Makefiles", "binaryDir": "${sourceDir}/out",
    "cacheVariables": {"VALUE": "$env{CHOICE}0"}, "environment": {"LIST": "a:$penv{LIST}"}}]})");
  env["LIST"] = "b";
  settings("system: cmake, args: --preset mine");
  ASSERT_EQ(run(), "built passed");
  EXPECT_FALSE(fs::exists(root() / "out"));
  EXPECT_EQ(run(), "reused passed");
  env["CHOICE"] = "1";
  EXPECT_EQ(run(), "built failed");
  shell("sed -i s/VALUE/OTHER/ ../base.json");
  EXPECT_EQ(run(), "built passed");
  settings("system: cmake, args: --preset=typo");
  EXPECT_THAT(ask({"run"}).text("/groups/0/title"), HasSubstr("No such preset"));
}

TEST_F(CMake, AToolchainFileIsFoundFromTheRootAndAChangeOfItCounts) {
  cmake_lists();
  shell("mkdir lib; mv CMakeLists.txt *.c *.h lib");
  for (const std::string way :
       {"define: {CMAKE_TOOLCHAIN_FILE: ../tools.cmake}",
        "args: --toolchain ../tools.cmake, env: {CMAKE_GENERATOR: Unix Makefiles}"}) {
    settings("system: cmake, source: lib, " + way);
    write("../tools.cmake", "set(CMAKE_C_FLAGS_INIT -DANSWER=0)");
    EXPECT_EQ(run(), "built passed") << way;
    write("../tools.cmake", "set(CMAKE_C_FLAGS_INIT -DANSWER=1)");
    EXPECT_EQ(run(), "built failed") << way;
  }
}

TEST_F(CMake, AGeneratorWithSeveralConfigurationsBuildsTheBuildType) {
  cmake_lists();
  settings("system: cmake, args: [-G, Ninja Multi-Config], define: {CMAKE_BUILD_TYPE: Release}", "",
           "Release/");
  const Answer answer = ask({"run"});
  EXPECT_EQ(answer.text("/counts/passed"), "1");
  EXPECT_THAT(answer.log, Not(HasSubstr("did not use")));
  EXPECT_EQ(run(), "reused passed");
  shell("cp -p answer.h ../old; sed -i s/0/1/ answer.h; touch -r ../old answer.h");
  EXPECT_EQ(run(), "built failed");
}

}  // namespace
}  // namespace assay::test
