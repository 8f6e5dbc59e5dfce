// SPDX-License-Identifier: Apache-2.0
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Outcomes = std::map<std::string, std::string>;

class ForeignRunner : public Sandbox {
 protected:
  /// A runner whose results are `xml`, and which then runs `last`.
  Answer run_with_results(const std::string& xml, const std::string& last = "true",
                          const Strings& flags = {}) const {
    write("canned.xml", xml);
    write_script("runner", "cp canned.xml results.xml; " + last);
    project("suites:\n  all: {kind: command, run: ./runner, results: {junit: results.xml}}\n");
    Strings arguments = {"run"};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return ask(arguments);
  }
};

constexpr const char* one_pass = R"(<testsuite><testcase classname="a" name="good"/></testsuite>)";
constexpr const char* mixed = R"(<testsuite><testcase classname="a" name="good"/>
<testcase classname="a" name="bad"><failure message="1 != 2"/></testcase>
<testcase classname="b" name="later"><skipped message="no GPU"/></testcase></testsuite>)";

TEST_F(ForeignRunner, EachCaseOfTheResultsIsATestAndTheFileIsNoChangeOfTheSource) {
  const Answer run = run_with_results(mixed, "exit 2");

  EXPECT_EQ(run.outcomes(),
            (Outcomes{{"a.good", "passed"}, {"a.bad", "failed"}, {"b.later", "skipped"}}));
  EXPECT_EQ(run.json["failures"].size(), 1U);
  EXPECT_EQ(run.text("/failures/0/message"), "1 != 2");
  EXPECT_EQ(run.text("/source/changed_during_run"), "[]");
  EXPECT_EQ(ask({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(ForeignRunner, FlakyTakesAFailuresIdOrItsPrintedName) {
  const std::string id = run_with_results(mixed, "exit 1").text("/failures/0/id");

  for (const std::string& name : Strings{id, "all/a.bad"})
    EXPECT_EQ(ask({"flaky", name, "-n", "2"}).status, 1) << name;
}

TEST_F(ForeignRunner, TheResultsOfASuiteThatIsNotSelectedAreNoChangeOfTheSource) {
  project(
      "suites:\n  a: {kind: command, run: 'true', results: {junit: a.xml}}\n"
      "  b: {kind: command, run: 'true'}\n");
  commit();
  write("a.xml", one_pass);

  EXPECT_EQ(ask({"run", "--suite", "b"}).text("/source/modified"), "[]");
}

TEST_F(ForeignRunner, AFilterChoosesAmongTheResults) {
  EXPECT_EQ(run_with_results(mixed, "false", {"--test", "*.good"}).status, 0);
  const Answer unmatched = run_with_results(one_pass, "true", {"--test", "other"});
  EXPECT_EQ(unmatched.status, 2);
  EXPECT_THAT(unmatched.log, HasSubstr("'assay run --list' names the tests"));
}

TEST_F(ForeignRunner, MissingStaleEmptyOrDamagedResultsAreNeverAPass) {
  ASSERT_EQ(run_with_results(one_pass).status, 0);
  write_script("runner", "true");
  EXPECT_THAT(ask({"run"}).text("/failures/0/message"), HasSubstr("wrote no results"));
  for (const char* xml : {"", "<testsuite/>", "<testsuite><testcase name='a'/><testc", "PASS"}) {
    EXPECT_EQ(run_with_results(xml).status, 1) << xml;
  }
}

TEST_F(ForeignRunner, ABadEndingThatNoCaseExplainsIsAFailure) {
  EXPECT_EQ(run_with_results(one_pass, "exit 4").text("/failures/0/stage"), "program");
  EXPECT_EQ(run_with_results(one_pass, "kill -SEGV $$").text("/failures/0/signal"), "SIGSEGV");
}

TEST_F(ForeignRunner, CellsDoNotReadEachOthersResults) {
  write_script("runner",
               R"(echo "<testsuite><testcase name='t$1'/></testsuite>" > r.xml; sleep 0.1)");
  project(R"(matrix: {n: [1, 2, 3]}
suites:
  all: {kind: command, run: "./runner ${{ matrix.n }}", results: {junit: r.xml}}
)");

  EXPECT_EQ(ask({"run", "-j", "3"}).outcomes(),
            (Outcomes{{"t1", "passed"}, {"t2", "passed"}, {"t3", "passed"}}));
}

TEST_F(ForeignRunner, AListNamesTheTestsAndEachRunsByItself) {
  write("names", "\xEF\xBB\xBFone\r\n\r\ntwo; words\r\none\r\n");
  write_script("runner", R"(test "$1" = "--only=one")");
  project(R"(suites:
  all:
    kind: command
    list: {shell: "echo noise >&2; cat names"}
    run: ./runner
    select: --only=${{ test.name }}
)");

  EXPECT_EQ(ask({"run"}).outcomes(), (Outcomes{{"one", "passed"}, {"two; words", "failed"}}));
  fs::remove(root() / "names");
  EXPECT_EQ(ask({"run"}).text("/failures/0/stage"), "listing");
}

TEST_F(ForeignRunner, AnExcusedFailureExplainsNoStatusOfACrash) {
  run_with_results(mixed, "exit 139");

  EXPECT_EQ(ask({"run", "--test", "a.good"}).text("/failures/0/stage"), "program");
}

TEST_F(ForeignRunner, EveryCaseInAListedTestsResultsCountsAndAStrangerDoesNot) {
  project(R"(suites:
  all:
    kind: command
    list: cat names
    run: cp canned.xml ${{ test.tmp }}/r.xml --suffix=${{ test.name }}
    results: {junit: "${{ test.tmp }}/r.xml"}
)");
  write("names", "a.good\nfile.py::good\na.other\n");
  write("canned.xml", one_pass);
  EXPECT_EQ(ask({"run"}).outcomes(),
            (Outcomes{{"a.good", "passed"}, {"file.py::good", "passed"}, {"a.other", "not_run"}}));
  write("canned.xml", mixed);
  EXPECT_EQ(ask({"run"}).outcomes().at("a.good"), "failed");
}

TEST_F(ForeignRunner, ResumeDoesNotRunAFinishedCommandAgain) {
  run_with_results(one_pass, R"(mkdir "$OUTSIDE/once")");

  EXPECT_EQ(ask({"run", "--resume"}).status, 0);
}

TEST_F(ForeignRunner, ReproDoesNotTakeAFileOfResultsForAChangeOfTheSource) {
  project(R"(suites:
  all:
    kind: command
    shell: echo '<testsuite><testcase name="a"><failure/></testcase></testsuite>' > out.xml
    results: {junit: out.xml}
)");
  commit();
  const Answer again = ask({"repro", ask({"run"}).text("/failures/0/id")});

  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.log, Not(HasSubstr("moved on")));
}

class Nose : public Sandbox {
 protected:
  void SetUp() override {
    if (capture({.argv = {"/usr/bin/python3", "-c", "import nose"}}).status != 0) {
      GTEST_SKIP() << "python3-nose is not installed";
    }
    write("test_draws.py", R"(import os, random
random.seed(int(os.environ["MODULE_SEED"]))
def test_first():
    random.random()
def test_second():
    assert False, "drew %d" % random.getrandbits(32)
def test_third():
    with open(os.environ["OUTSIDE"] + "/tries", "a+") as tries:
        tries.write("x")
        assert tries.tell() > 1
)");
    project(R"(seeds: {module: MODULE_SEED}
suites:
  all:
    kind: command
    run: /usr/bin/python3 -B -m nose --with-xunit --xunit-file=${{ test.tmp }}/nose.xml
    results: {junit: "${{ test.tmp }}/nose.xml"}
    select: "${{ test.module }}:${{ test.member }}"
)");
  }
};

TEST_F(Nose, AFailureIsReportedOnceAndSelectedAloneInAClassOrAGenerator) {
  write("test_draws.py", R"(import unittest
class Case(unittest.TestCase):
    def test_a(self): pass
    def test_bad(self): self.fail("always")
def check(x): assert x < 2
def test_each():
    for x in (1.5, 2.5): yield check, x
)");
  const Answer run = ask({"run"});

  ASSERT_EQ(run.json["failures"].size(), 2U);
  for (const auto& failure : run.json["failures"]) {
    EXPECT_EQ(failure["replays"].size(), 1U);
    EXPECT_EQ(ask({"repro", failure["id"]}).text("/repro/finding"), "same_failure");
  }
  EXPECT_EQ(ask({"run", "--test", "*test_a"}).status, 0);
}

TEST_F(Nose, WithOnlyAModuleSeedReproReplaysTheTestsThatRanBefore) {
  const Answer run = ask({"run", "--retries", "1"});

  EXPECT_EQ(run.outcomes(), (Outcomes{{"test_draws.test_first", "passed"},
                                      {"test_draws.test_second", "failed"},
                                      {"test_draws.test_third", "flaky"}}));
  const Json failure = run.failure("test_draws.test_second");
  EXPECT_EQ(failure["replays"].size(), 2U);
  EXPECT_EQ(ask({"repro", failure["id"]}).failure("test_draws.test_second")["message"],
            failure["message"]);
}

}  // namespace
}  // namespace assay::test
