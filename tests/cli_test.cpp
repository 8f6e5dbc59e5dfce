// SPDX-License-Identifier: Apache-2.0
#include "support/sqlite.h"
#include "tests/sandbox.h"

namespace assay::test {
namespace {

using Cli = Sandbox;

TEST_F(Cli, ABrokenProjectFileGetsFileLineColumnAndCause) {
  project("suites:\n  unit:\n    kind: command\n    run: 'true'\n    timout: 60s\n");
  const Captured done = assay({"run"});

  EXPECT_EQ(done.status, 2);
  EXPECT_EQ(done.err,
            "assay.yaml:6:5: error: unknown key 'timout' in suite 'unit'\n"
            "    6 |     timout: 60s\n"
            "      |     ^~~~~~\n"
            "hint: did you mean 'timeout'?\n");
  EXPECT_EQ(ask({"matrix"}).text("/error/line"), "6");
}

TEST_F(Cli, WrongUsageExitsWithTwoAndNamesTheMistake) {
  project("matrix: {a: [x]}\nsuites: {unit: {kind: command, run: 'true'}}");
  const std::vector<std::pair<Strings, std::string>> mistakes = {
      {{"rnu"}, "did you mean 'run'?"},
      {{"run", "--sed", "1"}, "--sed"},
      {{"run", "--seed", "-1"}, "whole number"},
      {{"run", "--shard", "0/2"}, "from 1 to N"},
      {{"run", "--retries", "-1"}, "from 0"},
      {{"run", "--failed", "--suite", "unit"}, "excludes"},
      {{"run", "-j", "0"}, "from 1"},
      {{"run", "--cell", "a=y"}, "'y'"},
      {{"run", "--suite", "unti"}, "did you mean 'unit'?"},
      {{"run", "--plan", "full"}, "'full'"},
      {{"run", "-C", "nowhere"}, "no such folder"},
      {{"run", "--config", "other.yaml"}, "other.yaml: error: there is no such project file"},
      {{"run", "--state-dir", "."}, "holds the project"},
      {{"show"}, "no run is stored"},
      {{"repro", "ffffffff"}, "'ffffffff'"},
      {{"report", "--format", "juint"}, "did you mean 'junit'?"}};
  for (const auto& [arguments, words] : mistakes) {
    const Captured done = assay(arguments);
    EXPECT_EQ(done.status, 2) << shell_join(arguments);
    EXPECT_THAT(done.err, HasSubstr(words));
  }
}

TEST_F(Cli, MatrixListsTheBundledProjectsCells) {
  const Answer all = ask({"matrix", "-C", source_root()});
  const auto cells_in = [&](const char* plan) {
    return ask({"matrix", "-C", source_root(), "--plan", plan}).json["cells"].size();
  };

  EXPECT_EQ(all.json["cells"].size(), 19U);
  EXPECT_EQ(
      all.json["cells"][0],
      Json::parse(R"({"id": "onednn=off,cuda=off,build_type=Release,check=off,variant=standard",
      "values": {"onednn": "off", "cuda": "off", "build_type": "Release", "check": "off",
                 "variant": "standard"}})"));
  EXPECT_EQ(cells_in("smoke"), 3U);
  EXPECT_LT(cells_in("pr"), 8U);
  EXPECT_EQ(cells_in("full"), 12U);
  EXPECT_EQ(cells_in("options"), 7U);
  EXPECT_EQ(cells_in("nightly"), 12U);
}

TEST_F(Cli, ShowAndReportGiveWhatTheRunGave) {
  project("suites: {unit: {kind: command, shell: 'echo all about it; false'}}");
  const Answer run = ask({"run"});
  const std::string mail = report("vote.txt");
  project("suites: {unit: {kind: command, run: 'true'}}");
  ASSERT_EQ(ask({"run"}).status, 0);

  EXPECT_EQ(ask({"show"}).text("/verdict"), "passed");
  EXPECT_EQ(ask({"show", run.text("/run")}).json, run.json);
  EXPECT_EQ(ask({"show", run.text("/groups/0/id")}).json["failures"], run.json["failures"]);
  EXPECT_THAT(assay({"show", run.text("/failures/0/id").substr(0, 6)}).out,
              HasSubstr("output  all about it"));
  EXPECT_EQ(assay({"report", run.text("/run"), "--format", "vote", "-o", "../reply.txt"}).status,
            0);
  EXPECT_EQ(read_file(outside() / "reply.txt"), mail);
  EXPECT_EQ(shell("assay report -o ../last.XML; cat ../last.XML"),
            shell("assay report --format junit"));
}

TEST_F(Cli, TheStateFolderIgnoresItselfAndCanLieElsewhere) {
  project("suites: {unit: {kind: command, run: 'true'}}");
  commit();
  ASSERT_EQ(ask({"run", "--state-dir", "../state"}).status, 0);
  EXPECT_FALSE(fs::exists(root() / ".assay"));
  ASSERT_EQ(ask({"run"}).status, 0);
  EXPECT_EQ(shell("git status --porcelain"), "");

  write("../precious/tmp/thesis.txt", "only copy");
  EXPECT_EQ(assay({"run", "--state-dir", "../precious"}).status, 2);
  EXPECT_TRUE(fs::exists(outside() / "precious/tmp/thesis.txt"));
}

TEST_F(Cli, ADatabaseOfANewerAssayIsRefusedAndLeftAlone) {
  project("suites: {unit: {kind: command, run: 'true'}}");
  ASSERT_EQ(ask({"run"}).status, 0);
  Database(root() / ".assay/runs.db").run_script("PRAGMA user_version = 99");

  const Answer answer = ask({"run"});
  EXPECT_EQ(answer.status, 3);
  EXPECT_THAT(answer.text("/error/cause"), HasSubstr("newer assay"));
  EXPECT_EQ(Database(root() / ".assay/runs.db").value("SELECT count(*) FROM runs"), "1");
}

TEST_F(Cli, ALogGetsPlainLinesAndATerminalALineThatRewritesItself) {
  project("suites: {unit: {kind: command, run: sleep 0.5}}");
  const Captured log = assay({"run"});
  EXPECT_EQ((log.out + log.err).find_first_of("\r\x1b"), std::string::npos);
  EXPECT_THAT(log.out, HasSubstr("Reports .assay/reports/"));

  if (!find_program("script", env["PATH"]))
    GTEST_SKIP() << "script, for a terminal, is not installed";
  EXPECT_THAT(shell("script -qec 'assay run' /dev/null"),
              AllOf(HasSubstr("Testing"), HasSubstr("\r\x1b[K"), HasSubstr("\x1b[1;32m")));
  EXPECT_THAT(shell("NO_COLOR=1 script -qec 'assay run' /dev/null"), Not(HasSubstr("\x1b[1")));
}

class Junit : public Sandbox {
 protected:
  void SetUp() override {
    if (!find_program("xmllint", env["PATH"])) GTEST_SKIP() << "xmllint is not installed";
    write_script("t/<a&b> \"]]>\xff",
                 R"(printf '\033[31mred\033[0m \000\377 ]]> <tag>\n'; exit 1)");
    write_script("t/crashes", "kill -SEGV $$");
    write_script("t/passes", "true");
    project(R"(suites:
  scripts: {kind: command, each: t/*}
  unlisted: {kind: gtest, run: 'false'}
)");
    ASSERT_EQ(ask({"run"}).status, 1);
  }

  std::string query(const std::string& path) const {
    return shell("xmllint --xpath " + shell_quote(path) + " .assay/reports/latest/junit.xml");
  }
};

TEST_F(Junit, KeepsNamesAndOutputAsTextAndItsTotalsTrue) {
  EXPECT_EQ(query("string(//testcase[failure]/@name)"), "<a&b> \"]]>\uFFFD");
  EXPECT_EQ(query("string(//testcase[failure]/system-out)"), "red \uFFFD\uFFFD ]]> <tag>");
  EXPECT_EQ(
      query("concat(/*/@tests, count(//testcase), /*/@errors, count(//error), count(//skipped))"),
      "55221");
}

TEST_F(Junit, ValidatesAgainstJenkinsSchema) {
  const fs::path schema = source_root().parent_path() / "shared/corpus/junit/junit-10.xsd";
  if (!fs::exists(schema)) GTEST_SKIP() << "../shared/corpus/junit/junit-10.xsd is absent";
  EXPECT_THAT(shell("xmllint --noout --schema " + shell_quote(schema.native()) +
                    " .assay/reports/latest/junit.xml 2>&1"),
              HasSubstr("validates"));
}

}  // namespace
}  // namespace assay::test
