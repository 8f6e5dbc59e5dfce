// SPDX-License-Identifier: Apache-2.0
#include <set>

#include "release/votes/testing.h"
#include "support/hasher.h"
#include "tests/sandbox.h"
#include "tests/web_server.h"

namespace assay::test {
namespace {

using release::test::Mbox;

class Votes : public Sandbox {
 protected:
  Votes() {
    write("PMC",
          "Ann Abel <ann@example.org>\nBob Birch <bob@example.org>\nCem Cole <cem@example.org>\n");
    write("vote.mbox", Mbox().three_in_favour().reply("Eve East", "-1, it is slow").text);
  }

  Answer tally(const std::string& thread, const Strings& more = {}) const {
    Strings arguments = {"vote", "tally", thread, "--roster", "PMC"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return ask(arguments);
  }

  /// Release 1.9, then two candidates of 1.10, of which `dist` holds the second.
  void make_history() const {
    for (const std::string tag : {"v1.9", "v1.10-rc1", "v1.10-rc2"}) {
      write("VERSION", tag);
      commit();
      shell(
          fmt::format("git -c user.name=R -c user.email=r@example.org commit -q --amend -m "
                      "'Prepare {0}' && git tag {0}",
                      tag));
    }
    write("dist/wren-1.10-rc2.tar.gz", "bytes");
    write("dist/wren-1.10-rc2.tar.gz.sha512", "0000");
  }

  Answer call(const Strings& more = {}) const {
    Strings arguments = {"vote",
                         "call",
                         "dist",
                         "--staging",
                         "https://example.org/rc2/",
                         "--keys",
                         "https://example.org/KEYS",
                         "--now",
                         "2024-03-04T09:20Z"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return ask(arguments);
  }
};

std::multiset<std::string> votes_of(const Json& document) {
  std::multiset<std::string> votes;
  for (const Json& vote : document.at("votes")) {
    votes.insert(Json::array({vote.at("voter"), vote.at("vote"), vote.at("binding")}).dump());
  }
  return votes;
}

TEST_F(Votes, EveryThreadOfTheCorpusGivesItsTally) {
  const fs::path corpus = source_root() / ".." / "shared" / "corpus" / "votes";
  const auto rosters = expand_glob(escape_glob(corpus.string()) + "/*.roster");
  if (rosters.empty()) GTEST_SKIP() << corpus << " is absent";
  for (const fs::path& roster : rosters) {
    const std::string stem = fs::path(roster).replace_extension();
    const Json expected = Json::parse(read_file(stem + ".expected.json"));
    const std::string thread = fs::exists(stem + ".mbox") ? stem + ".mbox" : stem + ".txt";

    const Answer answer = ask({"vote", "tally", thread, "--roster", roster});

    EXPECT_EQ(votes_of(answer.json), votes_of(expected)) << stem;
    EXPECT_EQ(answer.json.at("outcome"), expected.at("outcome")) << stem;
    EXPECT_THAT(answer.json.at("unclear"), IsEmpty()) << stem;
  }
}

TEST_F(Votes, TheExitCodeFollowsTheOutcome) {
  write("few.mbox", Mbox().reply("Ann Abel", "+1").text);

  EXPECT_EQ(tally("vote.mbox").status, 0);
  EXPECT_EQ(tally("few.mbox").status, 1);
  EXPECT_EQ(tally("vote.mbox", {"--now", "2024-03-05"}).status, 3);
  EXPECT_EQ(tally("vote.mbox", {"--now", "2024-03-08", "--period", "120h"}).text("/outcome"),
            "open");
  const Answer no_roster = ask({"vote", "tally", "vote.mbox"});
  EXPECT_EQ(no_roster.status, 3);
  EXPECT_TRUE(no_roster.json.at("votes").at(0).at("binding").is_null());
}

TEST_F(Votes, AThreadReadsAlikeFromAFolderAUrlAndGzip) {
  const std::string mbox = read_file(root() / "vote.mbox");
  int number = 9;
  for (const auto piece : split_mbox(mbox)) {
    write(fmt::format("mails/{}.EML", number--),
          replace_all(piece.substr(piece.find('\n') + 1), "\n", "\r\n"));
  }
  write("mails/broken.eml", "???");
  shell("gzip -k vote.mbox");
  const WebServer server(root());
  const auto expected = votes_of(tally("vote.mbox").json);

  ASSERT_EQ(expected.size(), 4U);
  EXPECT_EQ(votes_of(tally("mails").json), expected);
  EXPECT_THAT(tally("mails").text("/warnings/0"), StartsWith("mails/broken.eml:1: not read"));
  EXPECT_EQ(votes_of(tally(server.url("/vote.mbox.gz")).json), expected);
  EXPECT_THAT(tally(server.url("/gone.mbox")).log, HasSubstr("404"));
}

TEST_F(Votes, BadInputIsNamed) {
  write("empty.mbox", "");
  make_history();
  for (const auto& [answer, cause] : std::initializer_list<std::pair<Answer, const char*>>{
           {tally("empty.mbox"), "the thread is empty"},
           {tally("gone.mbox"), "gone.mbox"},
           {tally("vote.mbox", {"--subject", "rc9"}), "the votes are: Release Wren 2.1.0 RC2"},
           {call({"--tag", "v1.10-rc3"}), "unknown ref 'v1.10-rc3'"},
           {call({"--since", "nope"}), "unknown ref 'nope'"},
           {call({"--tag", "v1.10-rc1"}), "is not of the candidate"},
           {ask({"vote", "call", "dist"}), "--staging URL"},
           {ask({"vote", "announce"}), "--release VERSION"}}) {
    EXPECT_EQ(answer.status, 2) << cause;
    EXPECT_THAT(answer.log, HasSubstr(cause));
  }
  EXPECT_EQ(assay({"vote", "tally", "vote.mbox", "--period", "72"}).out, "");
}

TEST_F(Votes, NoMailIsWrittenOverAnInput) {
  write("form", "Subject: Done\n\nIt is.\n");
  make_history();
  for (const Answer& answer :
       {tally("vote.mbox", {"-o", "./vote.mbox"}), tally("vote.mbox", {"-o", "PMC"}),
        tally("vote.mbox", {"--template", "form", "-o", "form"}),
        ask({"vote", "cancel", "vote.mbox", "-o", "vote.mbox"}),
        call({"-o", "dist/wren-1.10-rc2.tar.gz"})}) {
    EXPECT_EQ(answer.text("/error/cause"), "this is an input, and would be lost");
  }
  EXPECT_EQ(shell("git diff --name-only; cat dist/*.gz"), "bytes");
}

TEST_F(Votes, TheResultMailThreadsAndIsWrittenOnlyOnceThereIsAResult) {
  tally("vote.mbox", {"-o", "early.eml", "--now", "2024-03-05"});
  tally("vote.mbox", {"-o", "result.eml"});

  EXPECT_FALSE(fs::exists(root() / "early.eml"));
  const Mail mail = parse_mail(read_file(root() / "result.eml")).value_or(Mail{});
  EXPECT_EQ(mail.subject, "[RESULT][VOTE] Release Wren 2.1.0 RC2");
  EXPECT_EQ(mail.in_reply_to, "1@example.org");
  EXPECT_EQ(mail.to.at(0).address, "dev@example.org");
  EXPECT_THAT(mail.body,
              AllOf(HasSubstr("has passed"), HasSubstr("Non-binding votes:\n  -1 Eve East\n"),
                    Not(HasSubstr("Unclear"))));
}

TEST_F(Votes, ItShowsWhatNobodyTriedAndTriagesBacktraces) {
  project(
      "matrix: {onednn: [on, off], cuda: [on, off]}\nsuites: {tutorials: {kind: command, run: "
      "'true'}}\n"
      "release: {roster: PMC}\n");
  write(
      "vote.mbox",
      Mbox()
          .reply(
              "Ann Abel",
              "-0\n\nBuilt with CUDA, and a tutorial fails:\n\nTraceback (most recent call last):\n"
              "  File \"upscale.py\", line 12, in main\n    run()\nValueError: bad shape\n")
          .text);

  const Answer answer = ask({"vote", "tally", "vote.mbox"});

  EXPECT_EQ(answer.text("/tested/0/values/0"), "cuda=on");
  EXPECT_EQ(answer.text("/tested/0/failures/0/frames/0/file"), "upscale.py");
  EXPECT_THAT(answer.log,
              AllOf(HasSubstr("nobody reports testing onednn=on"), HasSubstr("upscale.py:12")));
}

TEST_F(Votes, TrapAVoteMailNamesMoreThanATagWhichCanMove) {
  make_history();
  const std::string commit = std::string(trim(shell("git rev-parse HEAD")));

  const Answer answer = call({"--repo", "https://me:secret@example.org/wren.git"});

  EXPECT_EQ(answer.text("/mail/subject"), "[VOTE] Release wren 1.10 RC2");
  EXPECT_THAT(
      answer.text("/mail/body"),
      AllOf(HasSubstr("\nRepository: https://example.org/wren.git\nTag: v1.10-rc2\nCommit: " +
                      commit + "\n"),
            HasSubstr("\nhttps://example.org/KEYS\n"), HasSubstr("assay validate vote.eml "),
            HasSubstr("\n" + hex_digest(Hash::sha512, "bytes") + "  wren-1.10-rc2.tar.gz\n"),
            HasSubstr("Thursday 2024-03-07 10:00 UTC"), Not(HasSubstr("Release notes"))));
  EXPECT_THAT(answer.log,
              AllOf(HasSubstr("has no signature"), HasSubstr("does not hold the digest")));
}

TEST_F(Votes, ChangesStartAtTheLastCandidateOrElseTheLastRelease) {
  make_history();

  EXPECT_THAT(call().text("/mail/body"),
              AllOf(HasSubstr("since v1.10-rc1:"), Not(HasSubstr("Prepare v1.10-rc1"))));
  shell("git tag -d v1.10-rc1 && git tag v2.0");
  EXPECT_THAT(call().text("/mail/body"),
              AllOf(HasSubstr("since v1.9:"), HasSubstr("Prepare v1.10-rc1")));
}

TEST_F(Votes, EveryMailsTemplateCanBeReplaced) {
  make_history();
  project("suites: {s: {kind: command, run: 'true'}}\nrelease: {templates: mails, roster: PMC}\n");
  for (const std::string kind : {"call", "result", "cancel", "announce"}) {
    write(fmt::format("mails/{}.txt", kind),
          "\xEF\xBB\xBFSubject: " + kind + "\r\n\r\nVersion ${{ version }}\r\n");
  }
  write("own.txt", "Only ${{ verdict }}\n");
  write("bad.txt", "Hello\n${{ verdct }}\n");

  EXPECT_EQ(call().text("/mail/body"), "Version 1.10\n");
  for (const char* name : {"tally", "cancel", "announce"}) {
    EXPECT_EQ(ask({"vote", name, "vote.mbox"}).text("/mail/body"), "Version 2.1.0\n") << name;
  }
  EXPECT_EQ(ask({"vote", "cancel", "vote.mbox"}).text("/mail/subject"), "cancel");
  const Answer own = tally("vote.mbox", {"--template", "own.txt"});
  EXPECT_EQ(own.text("/mail/body"), "Only has passed\n");
  EXPECT_THAT(own.text("/mail/subject"), StartsWith("[RESULT]"));
  EXPECT_THAT(tally("vote.mbox", {"--template", "bad.txt"}).log,
              AllOf(HasSubstr("bad.txt:2:5"), HasSubstr("did you mean 'verdict'")));
  EXPECT_THAT(assay({"vote", "cancel", "--print-template"}).out, StartsWith("Subject: [CANCEL]"));
}

TEST_F(Votes, OnlyAVoteThatPassedIsAnnounced) {
  const Answer early = ask(
      {"vote", "announce", "vote.mbox", "--roster", "PMC", "--now", "2024-03-05", "-o", "a.txt"});

  EXPECT_EQ(early.status, 3);
  EXPECT_FALSE(fs::exists(root() / "a.txt"));
  EXPECT_EQ(ask({"vote", "announce", "vote.mbox", "--roster", "PMC"}).text("/mail/subject"),
            "[ANNOUNCE] Wren 2.1.0 released");
  EXPECT_EQ(ask({"vote", "announce", "vote.mbox", "--roster", "PMC", "--release", "2.2"}).status,
            2);
  EXPECT_THAT(ask({"vote", "announce", "--release", "2.2"}).log,
              HasSubstr("not checked that a vote passed"));
}

}  // namespace
}  // namespace assay::test
