// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class CtestSuite : public Sandbox {
 protected:
  /// `sh(NAME SCRIPT [PROPERTY VALUE]...)` adds a test.
  void cmake(const std::string& tests, const std::string& settings = "") const {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(subject NONE)
enable_testing()
function(sh name script)
  add_test(NAME "${name}" COMMAND sh -c "${script}")
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "")
  set_tests_properties("${name}" PROPERTIES ${arg_UNPARSED_ARGUMENTS} COST 0)
endfunction()
)" + tests);
    project("build: {system: cmake}\nsuites:\n  all:\n    kind: ctest\n    " + settings + "\n");
  }

  /// What `gtest_discover_tests` makes of the zoo's tests, after 100 that do nothing.
  void discover(const std::string& filter) {
    env["FILLERS"] = "100";
    cmake(R"(file(COPY $ENV{ZOO} DESTINATION .)
set(zoo "${CMAKE_BINARY_DIR}/gtest_zoo")
execute_process(COMMAND ${CMAKE_COMMAND} -D TEST_TARGET=zoo "-DTEST_EXECUTABLE=${zoo}"
  "-DTEST_WORKING_DIR=${CMAKE_BINARY_DIR}" "-DTEST_FILTER=Filler*:)" +
          filter + R"("
  -D TEST_DISCOVERY_TIMEOUT=60 -D TEST_LIST=zoo "-DCTEST_FILE=${CMAKE_BINARY_DIR}/zoo.cmake"
  -P ${CMAKE_ROOT}/Modules/GoogleTestAddTests.cmake COMMAND_ERROR_IS_FATAL ANY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_BINARY_DIR}/zoo.cmake")
)");
  }

  std::string events() const { return unwrapped(shell(R"(cat "$OUTSIDE/events")")); }
};

TEST_F(CtestSuite, GivesCtestsVerdictForEveryRule) {
  cmake(R"cmake(
sh(passes "true")
sh(fails "exit 3")
sh("a name (with) [odd] chars" "true")
sh(crashes "kill -SEGV $$")
sh(hangs "sleep 600" TIMEOUT 0.3)
sh(hangs_after_match "echo go && sleep 600" TIMEOUT_AFTER_MATCH "0.3;go")
sh(disabled "false" DISABLED ON)
sh(will_fail "false" WILL_FAIL ON)
sh(will_fail_but_passes "true" WILL_FAIL ON)
sh(will_fail_but_crashes "kill -SEGV $$" WILL_FAIL ON)
sh(will_fail_by_output "echo bad" WILL_FAIL ON FAIL_REGULAR_EXPRESSION bad)
sh(pass_beats_status "echo good && false" PASS_REGULAR_EXPRESSION "nothing;go+d")
sh(pass_missing "echo bad" PASS_REGULAR_EXPRESSION good)
sh(pass_far_in "seq 100000 && echo good && seq 100000" PASS_REGULAR_EXPRESSION "0.good.1")
sh(anchor_is_not_a_line "echo a && echo b" PASS_REGULAR_EXPRESSION "^b")
sh(end_has_a_line_end "printf a" PASS_REGULAR_EXPRESSION "^a\n$")
sh(braces_are_literal "echo 'a{2} d'" PASS_REGULAR_EXPRESSION "a{2} \\d")
sh(fail_beats_pass "echo good bad >&2" PASS_REGULAR_EXPRESSION good FAIL_REGULAR_EXPRESSION bad)
sh(matches_bytes [[printf 'ERROR caf\351 FAILED']] FAIL_REGULAR_EXPRESSION "ERROR.*FAILED")
sh(bad_modification "true" ENVIRONMENT_MODIFICATION "A=bogus:1")
file(CONFIGURE OUTPUT plain CONTENT "exit 0")
file(CHMOD ${CMAKE_BINARY_DIR}/plain PERMISSIONS OWNER_READ OWNER_EXECUTE)
add_test(NAME names_no_interpreter COMMAND ${CMAKE_BINARY_DIR}/plain)
sh(skip_by_output "echo later && false" SKIP_REGULAR_EXPRESSION later)
sh(skip_by_code "exit 77" SKIP_RETURN_CODE 77)
sh(code_77_is_no_skip "exit 77")
sh(environment [[test "$A $B" = "1 x=y"]] ENVIRONMENT "A=1;B=x=y")
sh(modified [[test "$A ${B-gone} $C" = "0:1 gone 3"]] ENVIRONMENT "A=1;B=2;C=3"
   ENVIRONMENT_MODIFICATION "A=path_list_prepend:0;B=unset:;C=set:4;C=reset:")
sh(usual_folder "test -f CMakeCache.txt")
sh(folder "test -f assay.yaml" WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
sh(lacks_a_file "true" REQUIRED_FILES /no/such/file)
add_test(NAME lacks_its_program COMMAND /no/such/program)
sh(makes_a_program "cp /bin/sh made")
add_test(NAME runs-made+ COMMAND ${CMAKE_BINARY_DIR}/made -c "exit 5")
set_tests_properties(runs-made+ PROPERTIES DEPENDS makes_a_program SKIP_RETURN_CODE 5)
)cmake");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.outcomes().size(), 32U);
  EXPECT_EQ(run.outcomes(), ctests_outcomes());
  EXPECT_THAT(run.failure("pass_missing")["message"].dump(), HasSubstr("PASS_REGULAR_EXPRESSION"));
  EXPECT_EQ(run.failure("crashes")["signal"].dump(), "\"SIGSEGV\"");
}

constexpr const char* with_fixtures = R"(
sh(stop [[echo stop >> $OUTSIDE/events]] FIXTURES_CLEANUP db)
sh(read [[echo read >> $OUTSIDE/events]] FIXTURES_REQUIRED db DEPENDS write)
sh(write [[echo write >> $OUTSIDE/events && test -z "$BAD_WRITE"]] FIXTURES_REQUIRED db)
sh(start [[sleep 0.1 && echo start >> $OUTSIDE/events && test -z "$BAD_START"]] FIXTURES_SETUP db)
)";

TEST_F(CtestSuite, FixturesAndDependenciesOrderTheTestsAndComeAlongInARepro) {
  cmake(with_fixtures);
  env["BAD_WRITE"] = "1";
  const Answer run = ask({"run", "-j", "4"});

  EXPECT_EQ(events(), "start write read stop");
  EXPECT_EQ(run.text("/counts/passed"), "3");
  fs::remove(outside() / "events");
  EXPECT_EQ(assay({"repro", run.text("/failures/0/id")}).status, 1);
  EXPECT_EQ(events(), "start write stop");
}

TEST_F(CtestSuite, AFailedSetUpKeepsItsTestsFromRunningButNotTheCleanUp) {
  cmake(with_fixtures);
  env["BAD_START"] = "1";
  const Answer run = ask({"run"});

  EXPECT_EQ(
      run.outcomes(),
      (Outcomes{
          {"start", "failed"}, {"write", "not_run"}, {"read", "not_run"}, {"stop", "passed"}}));
  EXPECT_THAT(run.result("read")["reason"].dump(), HasSubstr("start"));
}

TEST_F(CtestSuite, ReproRunsTheTestsThatAFailureDependsOn) {
  cmake(R"(sh(make "echo wrong > data")
sh(copy "cp data copy" DEPENDS make)
sh(check "! grep wrong copy" DEPENDS copy))");
  const Answer run = ask({"run"});
  assay({"clean"});

  EXPECT_THAT(run.text("/failures/0/command"), HasSubstr("--test make --test copy --test check"));
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(CtestSuite, FailedAlsoRunsWhatAFailedSetUpLeftUndone) {
  cmake(with_fixtures);
  env["BAD_START"] = env["BAD_WRITE"] = "1";
  ask({"run"});
  env.erase("BAD_START");

  EXPECT_EQ(ask({"run", "--failed"}).outcomes().at("write"), "failed");
}

TEST_F(CtestSuite, AServerThatAFixtureOrASetUpStartsLastsUntilTheSuiteIsDone) {
  write_script("start", R"(yes & echo $! > "$OUTSIDE/$1")");
  write_script(
      "ask",
      R"sh(for server in fixture setup; do kill -0 "$(cat "$OUTSIDE/$server")" || exit; done)sh");
  cmake(R"(
add_test(NAME start COMMAND ${CMAKE_SOURCE_DIR}/start fixture)
add_test(NAME ask COMMAND ${CMAKE_SOURCE_DIR}/ask)
set_tests_properties(start PROPERTIES FIXTURES_SETUP server)
set_tests_properties(ask PROPERTIES FIXTURES_REQUIRED server))",
        "setup: ./start setup");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.text("/counts/passed"), "2");
  EXPECT_EQ(run.text("/warnings"), "[]");
  EXPECT_FALSE(is_alive(outside() / "fixture"));
  EXPECT_FALSE(is_alive(outside() / "setup"));
}

TEST_F(CtestSuite, EveryShardGetsItsFixturesButEachTestIsReportedOnce) {
  cmake(R"(
sh(start "touch up" FIXTURES_SETUP db)
sh(stop "rm up" FIXTURES_CLEANUP db)
foreach(i RANGE 7)
  sh(make${i} "test -f up && touch ${i}" FIXTURES_REQUIRED db)
  sh(use${i} "rm ${i}" DEPENDS make${i})
endforeach())");
  Outcomes all;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    for (const auto& [test, outcome] : ask({"run", "--shard", shard}).outcomes())
      all[test] += outcome;
  }

  EXPECT_EQ(all.size(), 18U);
  EXPECT_THAT(all, testing::Each(Pair(testing::_, "passed")));
}

TEST_F(CtestSuite, TestsThatWaitForEachOtherDoNotPass) {
  cmake("sh(a true DEPENDS b)\nsh(b true DEPENDS a)\nsh(c true)");
  const Answer run = ask({"run"});

  EXPECT_NE(run.status, 0);
  EXPECT_FALSE(run.outcomes().contains("a") && run.outcomes().at("a") == "passed");
}

TEST_F(CtestSuite, LocksProcessorsAndSerialTestsKeepOthersAway) {
  for (const std::string property : {"RESOURCE_LOCK port", "PROCESSORS 3", "RUN_SERIAL ON"}) {
    cmake("foreach(i RANGE 3)\nsh(t${i} \"mkdir busy && sleep 0.05 && rmdir busy\" " + property +
          ")\nendforeach()");
    EXPECT_EQ(ask({"run", "-j", "4"}).text("/counts/passed"), "4") << property;
  }
}

TEST_F(CtestSuite, CellsThatShareATreeTakeTurnsInIt) {
  cmake(R"(sh(t "mkdir busy && sleep 0.1 && rmdir busy"))");
  write("assay.yaml",
        read_file(root() / "assay.yaml") + "matrix: {n: [1, 2, 3]}\nenv:\n  N: ${{ matrix.n }}\n");

  EXPECT_EQ(ask({"run", "-j", "4"}).text("/counts/passed"), "3");
}

TEST_F(CtestSuite, LabelsAreRecordedAndCtestsOwnFlagsChoose) {
  cmake("sh(a true LABELS \"quick;io\")\nsh(b false LABELS slow)\nadd_subdirectory(more)",
        "run: ctest -LE slow");
  write("more/CMakeLists.txt", "sh(a false)");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.outcomes(), (Outcomes{{"a", "passed"}, {"a (2)", "failed"}}));
  EXPECT_EQ(run.result("a")["labels"], Json({"io", "quick"}));
}

TEST_F(CtestSuite, ATreeWithNoTestsIsNeverAPass) {
  cmake("");

  EXPECT_EQ(ask({"run"}).text("/verdict"), "incomplete");
}

TEST_F(CtestSuite, DiscoveredTestsShareProcessesAndGetCtestsVerdict) {
  discover("Plain.*:Rough.*:Some/*:Typed*:ZooDeathTest.*:FailingSetUp.*:Liar.Fails:-Rough.Hangs");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.outcomes(), ctests_outcomes());
  EXPECT_NE(run.result("Filler.50")["attempts"][0]["batch"], 0);
  EXPECT_THAT(run.failure("Plain.Fails")["frames"][0]["file"].dump(), HasSubstr("gtest_zoo.cpp"));
  EXPECT_THAT(run.failure("Plain.Fails")["message"].dump(), HasSubstr("100% & more"));
  for (const char* test : {"Rough.Exits", "FailingSetUp.One", "Liar.Fails"}) {
    EXPECT_EQ(run.failure(test)["disputed"], true) << test;
  }
}

TEST_F(CtestSuite, ADiscoveredTestThatFailsOnlyBesideOthersIsFlaky) {
  discover("Order.Pollutes:Order.NeedsItClean");
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.outcomes().at("Order.NeedsItClean"), "flaky");
  EXPECT_EQ(assay({"repro", run.text("/failures/0/id")}).status, 1);
}

TEST_F(CtestSuite, AFailedTearDownFailsEveryDiscoveredTestAsUnderCtest) {
  discover("Plain.Passes");
  env["GLOBAL"] = "tear_down";

  EXPECT_EQ(ask({"run"}).text("/counts/failed"), "101");
}

TEST_F(CtestSuite, AnAddressInADiscoveredNameIsLeftOut) {
  discover("Pointer/*");

  EXPECT_EQ(ask({"run", "--test", "Pointer/*"}).outcomes(),
            (Outcomes{{"Pointer/Addressed.IsSet/0", "passed"}}));
}

constexpr const char* sanitizer_report =
    "echo '==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x6020'";

TEST_F(CtestSuite, APassThatHidesASanitizersReportIsShownBothWaysAndFailsStrictAndTheVote) {
  cmake(std::string("sh(t \"echo good && ") + sanitizer_report +
        " && false\" PASS_REGULAR_EXPRESSION good)");
  commit();
  const Answer run = ask({"run"});

  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.outcomes(), (Outcomes{{"t", "passed"}}));
  EXPECT_EQ(run.text("/vote/suggested"), "-1");
  for (const char* file : {"summary.txt", "report.json", "junit.xml", "vote.txt"}) {
    EXPECT_THAT(unwrapped(report(file)),
                AllOf(HasSubstr("heap-use-after-free"), HasSubstr("rules say that it passed")))
        << file;
  }
  EXPECT_EQ(ask({"run", "--strict"}).status, 1);
}

TEST_F(CtestSuite, AnEntryWhoseFilterMatchesNothingIsDisputed) {
  cmake("add_test(NAME stale COMMAND $ENV{ZOO} --gtest_filter=Gone.Now)");

  EXPECT_EQ(ask({"run", "--strict"}).text("/failures/0/message"), "its filter matches no test");
}

TEST_F(CtestSuite, ASanitizersExitCodeIsNoSkip) {
  cmake(std::string("sh(t \"") + sanitizer_report + " && exit 77\" SKIP_RETURN_CODE 77)");

  EXPECT_EQ(ask({"run"}).outcomes(), (Outcomes{{"t", "failed"}}));
}

TEST_F(CtestSuite, ATreeBuiltElsewhereIsTestedAsItIsAndSupportsNoVote) {
  cmake("sh(t \"touch ran && test -z $BAD\")");
  commit();
  shell("cmake -B out; echo 'message(FATAL_ERROR rebuilt)' > \"$OUTSIDE/trap.cmake\"");
  env["CMAKE_TOOLCHAIN_FILE"] = outside() / "trap.cmake";
  const Answer run = ask({"run", "--build-dir", "out"});

  EXPECT_EQ(run.status, 0) << run.log;
  EXPECT_TRUE(fs::exists(root() / "out/ran"));
  EXPECT_EQ(run.text("/vote/suggested"), "none");
  EXPECT_THAT(run.text("/not_checked"), HasSubstr("tested as it was"));
  env["BAD"] = "1";
  const std::string id = ask({"run", "--build-dir", "out/"}).text("/failures/0/id");
  EXPECT_EQ(ask({"repro", id}).text("/repro/finding"), "same_failure");
  EXPECT_EQ(assay({"run", "--build-dir", "missing"}).status, 2);
}

}  // namespace
}  // namespace assay::test
