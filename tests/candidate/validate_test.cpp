// SPDX-License-Identifier: Apache-2.0
#include "support/mail.h"
#include "tests/candidate/release_sandbox.h"
#include "tests/web_server.h"

namespace assay::test {
namespace {

class Validate : public ReleaseSandbox {
 protected:
  fs::path desk() const { return outside() / "desk"; }

  /// As a voter who has no project file.
  Answer validate(const Strings& flags = {}, const std::string& candidate = "") const {
    fs::create_directories(desk());
    Strings arguments = {"validate", "-C",  desk(), candidate.empty() ? dist().string() : candidate,
                         "--repo",   root()};
    if (candidate.empty()) arguments.insert(arguments.end(), {"--keys", keys()});
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    return ask(arguments);
  }

  std::string reply() const { return read_file(desk() / ".assay/reports/latest/vote.txt"); }
  bool anything_ran() const { return fs::exists(outside() / "ran"); }

  std::string write_call(const std::string& body) const {
    const fs::path path = outside() / "call.eml";
    write_file(path,
               "From: Manager <manager@example.org>\r\nTo: dev@example.org\r\nList-Post: "
               "<mailto:dev@example.org>\r\n"
               "Subject: [VOTE] Release Demo 1.2.0 RC1\r\nMessage-ID: <call@example.org>\r\n\r\n" +
                   replace_all(body, "\n", "\r\n"));
    return path;
  }

  void use_gpu_axis(const std::string& rest) const {
    write_script("src/check.sh", "test \"$GPU\" = off");
    project(
        "name: demo\nmatrix: {gpu: [off, on]}\nenv: {GPU: '${{ matrix.gpu }}'}\nbuild: {system: "
        "cmake}\n"
        "suites:\n  unit: {kind: command, run: src/check.sh}\n" +
        rest);
  }
};

TEST_F(Validate, DraftsAPlusOneThatSaysWhatWasVotedOn) {
  cut();
  const Answer answer = validate({"--policy", "asf"});

  EXPECT_EQ(answer.status, 0) << answer.log;
  EXPECT_EQ(answer.text("/vote/suggested"), "+1");
  EXPECT_TRUE(anything_ran());
  EXPECT_THAT(reply(), AllOf(StartsWith("+1\n"),
                             HasSubstr("SHA-512 " + shell("sha512sum <\"$ARCHIVE\" | cut -c1-128")),
                             HasSubstr("commit " + shell("git rev-parse HEAD")),
                             HasSubstr("fingerprint " + manager), HasSubstr("KEYS " + keys()),
                             HasSubstr("SHA-256 " + shell("sha256sum <\"$KEYS\" | cut -c1-64")),
                             HasSubstr(shell("uname -m")), Not(HasSubstr("CONFIRM"))));
  EXPECT_THAT(reply(), HasSubstr("built from "));
  EXPECT_EQ(assay({"report", "-C", desk(), "--format", "vote"}).out, reply());
}

TEST_F(Validate, ClaimsNoBuildWhereThereIsNone) {
  project("name: demo\nsuites: {unit: {kind: command, run: 'true'}}\n");
  cut();
  validate();

  EXPECT_THAT(reply(), AllOf(HasSubstr("source taken from "), Not(HasSubstr("built from"))));
}

TEST_F(Validate, NothingIsRunUnlessSignatureAndChecksumHeldWhateverIsWaived) {
  write_file(outside() / "voter.yaml",
             "version: 1\nrelease:\n  waive: [{check: signature, reason: x}, {check: checksum, "
             "reason: x}]\n");
  for (const char* script : {R"(gpg --yes -u $MANAGER -abo "$ARCHIVE.asc" LICENSE)",
                             R"(sha512sum <LICENSE >"$ARCHIVE.sha512")"}) {
    cut();
    shell(script);
    const Answer failed = validate();
    EXPECT_EQ(failed.status, 1) << failed.log;
    EXPECT_THAT(unwrapped(reply()),
                AllOf(StartsWith("-1 "), HasSubstr("nothing of the candidate was run")));
    const Answer waived = validate({"--config", outside() / "voter.yaml"});
    EXPECT_EQ(waived.status, 3) << waived.log;
    EXPECT_EQ(waived.text("/vote/suggested"), "none");
  }
  cut();
  EXPECT_EQ(validate({}, dist()).text("/vote/suggested"), "none");
  add_entries("add('demo-1.2.0/src/check.sh', b'evil')");
  EXPECT_EQ(validate().text("/vote/suggested"), "-1");
  EXPECT_FALSE(anything_ran());
  EXPECT_FALSE(fs::exists(desk() / ".assay/candidates"));
}

TEST_F(Validate, WhatIsBuiltIsTheCopyThatWasVerified) {
  // For `export-subst`, git is started between the reading and the unpacking. This one swaps the
  // archive.
  write(".gitattributes", "stamp export-subst\n");
  write("stamp", "$Format:%H$\n");
  cut();
  write_file(outside() / "bin/git",
             "#!/bin/sh\necho swapped >\"$ARCHIVE\"\nexec /usr/bin/git \"$@\"\n");
  shell("chmod +x \"$OUTSIDE/bin/git\"");
  env["PATH"] = (outside() / "bin").string() + ":" + env["PATH"];
  const Answer answer = validate();

  EXPECT_EQ(read_file(env["ARCHIVE"]), "swapped\n");
  EXPECT_EQ(answer.text("/vote/suggested"), "+1") << answer.log;
  EXPECT_TRUE(anything_ran());
}

TEST_F(Validate, AFailedCheckIsAMinusOneAndARequiredOneThatDidNotRunGivesNoVote) {
  cut();
  shell("git tag -d 1.2.0.rc1");
  const Answer untagged = validate();
  EXPECT_EQ(untagged.status, 3);
  EXPECT_THAT(unwrapped(reply()),
              AllOf(StartsWith("No vote suggested"), HasSubstr("Not checked: * git: ")));

  use_gpu_axis("release: {experimental: {gpu: on}}\n");
  cut();
  repack("touch extra");
  EXPECT_EQ(validate({"--trust-project-file"}).text("/vote/suggested"), "-1");
  EXPECT_THAT(reply(), HasSubstr("it is in the archive, but not in the tag"));
}

TEST_F(Validate, ACandidateDoesNotGradeItself) {
  use_gpu_axis(
      "  lax:\n    kind: command\n    each: src/*.py\n    run: 'false'\n    retries: 2\n    "
      "expect_fail: [data*]\n"
      "    quarantine: [{test: slow, reason: races}]\nrelease: {experimental: {gpu: on}, keys: "
      "KEYS}\n");
  cut();

  EXPECT_EQ(validate().text("/vote/suggested"), "-1");
  EXPECT_THAT(unwrapped(reply()),
              AllOf(HasSubstr("slow is quarantined (races)"), HasSubstr("data* must fail"),
                    HasSubstr("retried 2 times")));
  EXPECT_EQ(validate({"--trust-project-file"}).text("/vote/suggested"), "-0");
  EXPECT_THAT(unwrapped(reply()), HasSubstr("was trusted"));
  write_file(desk() / "assay.yaml", "version: 1\nrelease: {experimental: {gpu: on}}\n");
  EXPECT_EQ(validate().text("/vote/suggested"), "-0");
  EXPECT_THAT(assay({"run", "-C", desk()}).err, HasSubstr("nothing to build or test"));
}

TEST_F(Validate, TheReplyListsTheCellsThatWereNotRun) {
  use_gpu_axis("plans:\n  all: {}\n  cpu: {cells: {gpu: off}}\nrelease: {plan: cpu}\n");
  cut();

  EXPECT_EQ(validate({"--trust-project-file"}).text("/vote/suggested"), "+1");
  EXPECT_THAT(unwrapped(reply().substr(0, reply().find("\nChecked"))), HasSubstr("gpu=on"));
}

TEST_F(Validate, EachCandidateBuildsAfreshAndNeverTakesAnEnclosingRepositorysCommit) {
  project(
      "build:\n  system: script\n  shell: |\n    test ! -e ${{ build.dir }}/old && touch ${{ "
      "build.dir }}/old\n"
      "    echo \"$CCACHE_NODIRECT $(git -C ${{ source.dir }} rev-parse HEAD || echo none)\" "
      ">\"$OUTSIDE/seen\"\n"
      "    touch ${{ source.dir }}/generated\nname: demo\n");
  cut();
  for (int i = 0; i < 2; ++i) {
    const Answer answer = ask({"validate", dist(), "--keys", keys()});
    EXPECT_EQ(answer.status, 0) << answer.log;
    EXPECT_EQ(answer.text("/cells/0/builds/0/status"), "built");
    EXPECT_EQ(answer.text("/source/commit"), "null");
    EXPECT_EQ(read_file(outside() / "seen"), "1 none\n");
  }
}

TEST_F(Validate, FailuresAreMarkedAsRegressionsAndReproduce) {
  const auto suites = [&](const char* broken, const char* more) {
    project(std::string("name: demo\nbuild: {system: cmake}\nsuites:\n  old: {kind: command, "
                        "shell: 'echo old; exit 1'}\n  fine: {kind: command, shell: '") +
            broken + "'}\n" + more);
    cut();
  };
  suites("true", "");
  const std::string previous = validate().text("/run");
  suites("echo broke; exit 2", "  added: {kind: command, shell: 'echo new; exit 3'}\n");
  const Answer answer = validate({"--previous", previous});

  EXPECT_EQ(answer.failure("fine")["regression"], true);
  EXPECT_EQ(answer.failure("old")["regression"], false);
  EXPECT_EQ(answer.failure("added")["regression"], nullptr);
  EXPECT_THAT(reply(), AllOf(HasSubstr("a regression: it passed in run " + previous),
                             HasSubstr("no regression: it failed too")));
  EXPECT_EQ(assay({"repro", "-C", desk(), answer.failure("fine")["id"].get<std::string>()}).status,
            1);
}

TEST_F(Validate, ACandidateThatIsOnlyATagSaysSo) {
  tag();
  write_script("src/check.sh", "exit 1");
  const Answer answer = ask({"validate", "--git", "1.2.0.rc1"});

  EXPECT_EQ(answer.status, 0) << answer.log;
  EXPECT_THAT(
      unwrapped(report("vote.txt")),
      AllOf(
          StartsWith("+1"),
          HasSubstr("artifacts, signature, checksum, archive, git: the candidate is only a tag")));
  EXPECT_EQ(ask({"validate", "--git", "1.2.0.rc1", "--policy", "asf"}).text("/vote/suggested"),
            "none");
}

TEST_F(Validate, ATagWithNoVersionIsHeldAgainstTheMailsCommitAndJunitShowsTheFailedCheck) {
  tag("nightly");
  const std::string call = write_call("Commit: " + shell("git rev-parse HEAD") + "\n");
  tag("nightly");

  EXPECT_EQ(ask({"validate", "--git", "nightly", "--reply-to", call}).text("/vote/suggested"),
            "-1");
  EXPECT_THAT(report("junit.xml"), HasSubstr("<failure type=\"check\""));
}

TEST_F(Validate, TheCallWarnsOfAnArchiveThatCannotBeComparedWithTheTag) {
  cut();
  shell("echo hello | gzip > \"$ARCHIVE\"");
  reseal();

  EXPECT_THAT(assay({"vote", "call", dist(), "--staging", "https://example.org/d/", "--keys",
                     "https://example.org/KEYS"})
                  .err,
              HasSubstr("could not be compared with the tag"));
}

TEST_F(Validate, ACandidateWithNoProjectFileIsBuiltByADraft) {
  shell(
      "rm assay.yaml; printf 'enable_testing()\\nadd_test(NAME one COMMAND "
      "${CMAKE_SOURCE_DIR}/src/check.sh)\\n' >>CMakeLists.txt");
  cut({"--name", archive_name});
  const Answer answer = validate();

  EXPECT_EQ(answer.status, 0) << answer.log;
  EXPECT_TRUE(anything_ran());
}

TEST_F(Validate, FollowsTheVoteMailFlagsItsKeysAndThreadsTheReply) {
  cut();
  shell(R"(cd "$OUTSIDE"; mkdir -p 'www/dev'; mv dist 'www/dev/demo 1.2.0-rc1'; cp "$KEYS" www/)");
  const WebServer server(outside() / "www");
  const std::string body =
      "Hi,\n\nThe candidate [1] is signed with a key in [2].\nTag: 1.2.0.rc1\nCommit: " +
      shell("git rev-parse HEAD") + "\n\n[1] " + server.url("/dev/demo%201.\n2.0-rc1/") + "\n[2] " +
      server.url("/KEYS") + "\n";
  const Answer answer = validate({"-o", "reply.eml"}, write_call(body));

  EXPECT_EQ(answer.text("/vote/suggested"), "+1") << answer.log;
  EXPECT_THAT(kinds_in(answer.json["candidate"]), ElementsAre("signature/unconfirmed_keys?"));
  const Mail mail = parse_mail(read_file(desk() / "reply.eml")).value();
  EXPECT_EQ(mail.in_reply_to, "call@example.org");
  EXPECT_EQ(mail.subject, "Re: [VOTE] Release Demo 1.2.0 RC1");
  EXPECT_EQ(mail.to.at(0).address, "dev@example.org");
  EXPECT_THAT(unwrapped(mail.body), AllOf(StartsWith("+1"), HasSubstr("CONFIRM IT"),
                                          HasSubstr("KEYS " + server.url("/KEYS"))));

  tag();
  const std::string moved = write_call(body + "\nSHA-512:\n" + std::string(128, 'a') + "\n");
  EXPECT_THAT(kinds_in(ask({"verify", moved, "--keys", keys()}).json),
              ElementsAre("checksum/not_in_mail", "checksum/not_staged?", "git/tag_moved"));
}

TEST_F(Validate, AReplyToAMailAboutOtherFilesIsNoPlusOne) {
  cut();
  const auto kinds_for = [&](const std::string& body, const std::string& edit = "") {
    const std::string mail = write_call(body);
    if (!edit.empty()) shell("sed -i " + edit + " " + shell_quote(mail));
    return kinds_in(validate({"--reply-to", mail}).json["candidate"]);
  };
  const std::string source = shell("sha512sum \"$ARCHIVE\"") + "\n";
  EXPECT_THAT(kinds_for(source), IsEmpty());
  EXPECT_THAT(kinds_for(source, "s/RC1/RC2/"), ElementsAre("version/mail_differs"));
  EXPECT_THAT(kinds_for(source, "'s/Demo 1.2.0/Demo 2.0.0/'"), ElementsAre("version/mail_differs"));

  env["ARCHIVE"] = dist() / "demo_1.2.0_amd64.deb";
  shell("echo x >\"$ARCHIVE\"");
  reseal();
  EXPECT_THAT(kinds_for(source), IsEmpty());
  EXPECT_THAT(kinds_for(source + std::string(128, 'a') + "  demo_1.2.0_amd64.deb\n"),
              ElementsAre("checksum/not_in_mail", "checksum/not_staged?"));
  EXPECT_THAT(validate({"--reply-to", outside() / "call.eml", "-o", outside() / "call.eml"}).log,
              HasSubstr("would be lost"));
}

TEST_F(Validate, TheCallNamesThePolicyAndNoticesMixedCandidatesAndAMovedTag) {
  shell("echo 'release: {policy: asf}' >>assay.yaml");
  cut();
  const Strings call = {"vote",
                        "call",
                        dist(),
                        "--staging",
                        "https://example.org/d/",
                        "--keys",
                        "https://example.org/KEYS"};
  const Captured clean = assay(call);
  EXPECT_THAT(clean.out, HasSubstr("--policy asf"));
  EXPECT_THAT(clean.err, Not(HasSubstr("is not the tag")));
  EXPECT_THAT(validate().log, HasSubstr("pass --policy asf"));

  write("more", "x");
  tag();
  EXPECT_THAT(assay(call).err, HasSubstr("is not the tag"));
  shell("git tag 1.2.0.rc2; assay candidate 1.2.0.rc2 -o \"$DIST\" --sign $MANAGER");
  EXPECT_THAT(assay(call).err, HasSubstr("rc1 and of rc2"));
  EXPECT_THAT(kinds_in(verify().json), testing::Contains("version/name_differs"));
}

TEST_F(Validate, AStagingUrlLeadsToKeysAboveItAndAFailedDownloadIsNoVerdict) {
  cut();
  fs::copy(keys(), outside() / "KEYS");
  const WebServer server(outside());
  for (const std::string& path : {std::string("/dist"), std::string("/dist/") + archive_name}) {
    const Answer answer = ask({"verify", server.url(path)});
    EXPECT_EQ(answer.status, 0) << answer.log;
    EXPECT_EQ(answer.text("/keys/unconfirmed"), "true");
  }
  const Answer gone = ask({"verify", server.url("/gone/")});
  EXPECT_EQ(gone.status, 3);
  EXPECT_THAT(gone.log, HasSubstr("404"));
}

TEST_F(Validate, OprtIsCutServedAndValidated) {
  shell("rm -r ./*");
  for (const char* name : {"runtime", "assay.yaml", "LICENSE"})
    fs::copy(source_root() / name, root() / name, fs::copy_options::recursive);
  const std::string version =
      shell(R"(sed -n 's/^project(oprt VERSION \([0-9.]*\).*/\1/p' runtime/CMakeLists.txt)");
  tag(version + ".rc0");
  ASSERT_EQ(assay({"candidate", version + ".rc0", "-o", dist(), "--sign", manager}).status, 0);
  const WebServer server(outside());
  const Answer answer =
      ask({"validate", server.url("/dist/"), "--keys", server.url("/trusted/KEYS"), "--cell",
           "onednn=off,cuda=off,build_type=Release"});

  EXPECT_EQ(answer.status, 0) << answer.log;
  EXPECT_THAT(kinds_in(answer.json["candidate"]), IsEmpty());
  for (const auto& check : answer.json["candidate"]["checks"])
    EXPECT_EQ(check["status"], "passed") << check;
  EXPECT_EQ(answer.text("/plan"), "full");
  EXPECT_GT(answer.json["counts"]["passed"], 50);
  EXPECT_THAT(unwrapped(report("vote.txt")), AllOf(StartsWith("+1"), HasSubstr("onednn=on")));
}

}  // namespace
}  // namespace assay::test
