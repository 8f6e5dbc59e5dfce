// SPDX-License-Identifier: Apache-2.0
// What a release stored must open, whole, in every later one. The files in 1/ were written by assay
// 0.1.0 and are never made again; run.json is what its 'assay show --json' said of them.
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// Later releases may add keys.
void expect_holds(const Json& now, const Json& then) {
  const Json flat = now.flatten();
  const Json expected = then.flatten();
  for (const auto& [path, value] : expected.items())
    EXPECT_EQ(flat.value(path, Json("absent")), value) << path;
}

class FormatOne : public Sandbox {
 protected:
  void restore_database() const { write(".assay/runs.db", read_file(fixtures / "runs.db")); }

  const fs::path fixtures = source_root() / "tests/formats/1";
  const Json then = Json::parse(read_file(fixtures / "run.json"));
};

TEST_F(FormatOne, TheDatabaseSaysAllThatItSaid) {
  restore_database();

  expect_holds(ask({"show"}).json, then);
  EXPECT_THAT(assay({"show", "--diff"}).out, HasSubstr("+/* not committed */"));
  for (const char* format : {"html", "markdown", "junit", "vote"})
    EXPECT_THAT(assay({"report", "--format", format}).out, HasSubstr("SIGSEGV")) << format;
}

TEST_F(FormatOne, TheDatabaseTakesNewRunsAndKeepsItsHistory) {
  restore_database();
  project("suites:\n  all: {kind: command, run: 'true'}\n");

  EXPECT_EQ(ask({"run"}).status, 0);
  expect_holds(ask({"show", then["run"]}).json["groups"], then["groups"]);
}

TEST_F(FormatOne, TheBundleSaysAllThatItsRunSaid) {
  const Answer merged = ask({"merge", fixtures / "run.assay"});

  for (const char* key : {"verdict", "seed", "source", "counts", "results", "failures"})
    expect_holds(merged.json[key], then[key]);
  EXPECT_EQ(merged.json["cells"][1]["state"], then["cells"][1]["state"]);
  EXPECT_THAT(report(merged.text("/cells/1/builds/0/log")), HasSubstr("sum.c"));
  EXPECT_EQ(merged.json["parts"][0]["run"], then["run"]);
  EXPECT_EQ(report(merged.result("keeps")["artifacts"][0]), "kept\n");
}

}  // namespace
}  // namespace assay::test
