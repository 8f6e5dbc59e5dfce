// SPDX-License-Identifier: Apache-2.0
#include "support/hasher.h"
#include "tests/sandbox.h"

namespace assay::test {
namespace {

/// With its checksum made anew, as whoever wrote a bundle by hand would.
std::string resealed(const std::string& bundle) {
  const std::string body = bundle.substr(0, bundle.rfind("sha256 "));
  return body + "sha256 " + hex_digest(Hash::sha256, body) + "\n";
}

class Bundles : public Sandbox {
 protected:
  Bundles() {
    write_script("check.sh", "echo \"dice $DICE, mood $MOOD\"; exit 1");
    project(R"(
seeds: {test: DICE}
suites: {check: {kind: command, run: ./check.sh}}
)");
    commit();
    shell("git clone -q . ../there");
  }

  fs::path file() const { return outside() / "run.assay"; }

  Answer fail_and_export(Strings flags = {}) const {
    Answer run = ask({"run"});
    flags.insert(flags.begin(), {"export", "-o", file()});
    EXPECT_EQ(ask(flags).text("/run"), run.text("/run"));
    return run;
  }

  Answer there(Strings arguments) const {
    arguments.insert(arguments.end(), {"-C", outside() / "there"});
    return ask(arguments);
  }
};

TEST_F(Bundles, ReproWorksInAnotherFolderWhoseSourceHasMovedOn) {
  const Answer run = fail_and_export();
  shell("cd ../there; echo 'exit 0' > check.sh");
  fs::remove_all(root() / ".assay");

  const Answer again = there({"repro", file()});

  EXPECT_EQ(again.status, 1) << again.log;
  EXPECT_EQ(again.text("/repro/finding"), "same_failure");
  EXPECT_EQ(again.text("/repro/of"), run.text("/failures/0/id"));
  EXPECT_EQ(again.text("/failures/0/seeds"), run.text("/failures/0/seeds"));
  EXPECT_EQ(there({"repro", "--from", file(), "check"}).status, 1);
  EXPECT_THAT(there({"repro", "--from", file(), "other"}).text("/error/hint"),
              HasSubstr("(check)"));
  there({"merge", file()});
  EXPECT_EQ(there({"repro", run.text("/failures/0/id")}).text("/repro/finding"), "same_failure");
}

TEST_F(Bundles, ReproCannotRunWithoutTheCommit) {
  write("later", "");
  commit();
  fail_and_export();
  shell("cd ../there; touch other");
  EXPECT_EQ(there({"repro", file()}).status, 3);
}

TEST_F(Bundles, AForeignEnvironmentIsShownAndUsedOnlyWhenTrusted) {
  env["MOOD"] = "grim";
  fail_and_export();
  env.erase("MOOD");

  const Answer wary = there({"repro", file()});
  EXPECT_THAT(wary.log, HasSubstr("MOOD=grim"));
  EXPECT_THAT(wary.text("/failures/0/output"), Not(HasSubstr("grim")));
  EXPECT_THAT(wary.text("/repro/caveats"), HasSubstr("the environment is yours"));
  EXPECT_THAT(there({"repro", file(), "--trust-bundle"}).text("/failures/0/output"),
              HasSubstr("grim"));
  EXPECT_THAT(ask({"repro", file()}).text("/failures/0/output"), HasSubstr("grim"))
      << "one's own run is not foreign";
}

TEST_F(Bundles, ForeignCommandsAreShownAndUsedOnlyWhenTrusted) {
  write_file(outside() / "other.yaml", R"(version: 1
suites: {check: {kind: command, shell: 'touch "$OUTSIDE/ran"; exit 1'}}
)");
  ask({"run", "-C", ".", "--config", outside() / "other.yaml", "--export", file()});
  fs::remove(outside() / "ran");
  const std::string id = there({"merge", file()}).text("/failures/0/id");

  for (const Strings& call : {Strings{"repro", id}, {"repro", file()}, {"isolate", id}})
    EXPECT_THAT(there(call).log, HasSubstr("+suites: {check: {kind: command, shell: 'touch"));
  EXPECT_FALSE(fs::exists(outside() / "ran"));
  EXPECT_EQ(there({"repro", id, "--trust-bundle"}).text("/repro/finding"), "same_failure");
  EXPECT_TRUE(fs::exists(outside() / "ran"));
}

TEST_F(Bundles, UncommittedFilesLeaveOnlyWhenAskedForAndAreUsedOnlyWhenTrusted) {
  write_script("check.sh", "cat private; exit 1 # unpublished");
  write("private", "draft");
  env["MY_TOKEN"] = "hunter2hunter2";
  fail_and_export();
  EXPECT_THAT(read_file(file()), AllOf(Not(HasSubstr("unpublished")), Not(HasSubstr("\nblob ")),
                                       Not(HasSubstr("hunter2"))));
  EXPECT_EQ(there({"repro", file(), "--trust-bundle"}).status, 3);

  fail_and_export({"--diff"});
  const Answer wary = there({"repro", file()});
  EXPECT_EQ(wary.status, 3);
  EXPECT_THAT(wary.log, AllOf(HasSubstr("+cat private"), HasSubstr("--trust-bundle")));
  const Answer trusted = there({"repro", file(), "--trust-bundle"});
  EXPECT_EQ(trusted.status, 1) << trusted.log;
  EXPECT_THAT(trusted.text("/failures/0/output"), HasSubstr("draft"));
}

TEST_F(Bundles, ABatchIsReplayedAfterItsNumberHasChanged) {
  write_script("check.sh", R"(exec "$ZOO" "$@")");
  project("suites: {zoo: {kind: gtest, run: ./check.sh}}");
  commit();
  const Answer run =
      ask({"run", "--test", "Order.Pollutes", "--test", "Order.NeedsItClean", "--export", file()});
  ASSERT_EQ(run.text("/failures/0/passes_alone"), "true");
  shell("cd ../there; git pull -q");
  EXPECT_EQ(there({"repro", file()}).text("/repro/finding"), "same_failure");
}

class FirstFormat : public Sandbox {
 protected:
  Answer merge(const std::string& bytes) const {
    write("run.assay", bytes);
    return ask({"merge", "run.assay"});
  }
  std::string error(const std::string& bytes) const { return merge(bytes).text("/error/cause"); }
  std::string changed(const std::string& from, const std::string& to) const {
    EXPECT_THAT(fixture, HasSubstr(from));
    return resealed(replace_all(fixture, from, to));
  }

  const std::string fixture = read_file(source_root() / "tests/formats/1/minimal.assay");
};

TEST_F(FirstFormat, StillOpens) {
  const Answer run = merge(fixture);
  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(run.text("/seed"), "7");
  EXPECT_THAT(run.outcomes(), ElementsAre(Pair("adds", "passed"), Pair("divides", "crashed")));
  EXPECT_EQ(run.text("/failures/0/id"), "3f9a1c2e");
  EXPECT_EQ(run.text("/failures/0/frames/0/line"), "12");
  EXPECT_EQ(run.text("/not_checked"), "[]");
  EXPECT_EQ(report(run.text("/results/0/artifacts/0")), "sum: 3\n");
}

TEST_F(FirstFormat, ReadsAlikeHoweverItWasSavedAndWithWhatALaterAssayMayAdd) {
  const std::string counts = merge(fixture).text("/counts");
  shell("gzip < run.assay > zipped");
  for (const std::string& bytes :
       {read_file(root() / "zipped"), "\xEF\xBB\xBF" + replace_all(fixture, "\n", " \r\n\r\n"),
        changed("\nend {", "\nweather {\"rain\":1}\nend {\"mood\":[2],")})
    EXPECT_EQ(merge(bytes).text("/counts"), counts);
}

TEST_F(FirstFormat, RefusesWhatIsNewerOrDoesNotAddUp) {
  EXPECT_THAT(error(changed("assay-bundle 1", "assay-bundle 2")), HasSubstr("a newer assay"));
  EXPECT_THAT(error("hello"), HasSubstr("no bundle"));
  EXPECT_THAT(error(""), HasSubstr("empty"));
  EXPECT_THAT(error(fixture + fixture), HasSubstr("checksum"));
  EXPECT_THAT(error(changed("artifacts/0a", "artifacts/../../0a")), HasSubstr("outside its"));
  EXPECT_THAT(error(changed("\"id\":\"5eed0001\"", "\"id\":\"../x\"")), HasSubstr("no run"));
  EXPECT_THAT(error(changed("\nfailure ", "\nomitted ")), HasSubstr("failure of divides"));
  EXPECT_THAT(error(changed("\nend {", "\nend " + std::string(100'000, '[') + "{")),
              HasSubstr("nested too deeply"));
}

TEST_F(FirstFormat, EveryListedTestMustHaveAResult) {
  EXPECT_THAT(merge(changed("\"total\":2", "\"total\":3")).text("/not_checked"),
              HasSubstr("suite unit lists 3 tests, but there are results for 2"));
}

TEST_F(FirstFormat, ItsTextCannotSteerATerminalAndItsLocalsDoNotTravelOn) {
  write("run.assay", changed("by zero", "by\\u001b[2J zero"));
  const Captured shown = assay({"merge", "run.assay", "-o", "plain"});
  EXPECT_THAT(shown.out, AllOf(HasSubstr("by zero"), Not(HasSubstr("\x1b"))));
  EXPECT_THAT(read_file(root() / "plain"), Not(HasSubstr("divisor")));
  EXPECT_THAT(assay({"export", "--locals", "-o", "-"}).out, HasSubstr("divisor"));
}

TEST_F(Bundles, ABundleNeverReplacesAnotherKindOfFile) {
  project("suites: {one: {kind: command, run: 'true'}}\n");
  write("notes.txt", "precious");

  EXPECT_EQ(assay({"run", "--export", "notes.txt"}).status, 2);
  EXPECT_EQ(assay({"run"}).status, 0);
  EXPECT_EQ(assay({"export", "-o", "notes.txt"}).status, 2);
  EXPECT_EQ(read_file(root() / "notes.txt"), "precious");
}

}  // namespace
}  // namespace assay::test
