// SPDX-License-Identifier: Apache-2.0
#include <fmt/format.h>

#include "release/votes/moments.h"
#include "support/mail.h"
#include "support/units.h"
#include "tests/candidate/release_sandbox.h"
#include "tests/web_server.h"

namespace assay::test {
namespace {

/// A release manager and three voters, who share nothing but a web server and a list's archive.
class ReleaseWeek : public ReleaseSandbox {
 protected:
  ReleaseWeek() {
    write_file(outside() / "www/KEYS", read_file(keys()));
    write("PMC",
          "Ann Abel <ann@example.org>\nBob Birch <bob@example.org>\nCem Cole <cem@example.org>\n");
    project(
        "name: demo\nmatrix: {onednn: [off, on]}\nenv: {ONEDNN: '${{ matrix.onednn }}'}\n"
        "build: {system: cmake}\nsuites:\n  tutorials: {kind: command, run: src/check.sh}\n"
        "release:\n  tag: ${{ version }}.rc${{ rc }}\n  roster: PMC\n  list: dev@example.org\n"
        "  keys: " +
        server.url("/KEYS") + "\n  staging: " + server.url("/") + "rc${{ rc }}/\n");
  }

  fs::path archive() const { return outside() / "dev.mbox"; }
  fs::path draft() const { return outside() / "draft.eml"; }

  /// Runs `assay vote ...` at the story's present time, with its mail going to `draft`.
  Answer vote(Strings arguments) const {
    arguments.insert(arguments.begin(), "vote");
    arguments.insert(arguments.end(), {"--now", utc_time(now), "-o", draft()});
    return ask(arguments);
  }

  /// What a mail program and the list do with a draft.
  void send(const Mailbox& from, Mail mail) {
    now += hour;
    mail.from = {from};
    mail.date = now;
    mail.id = fmt::format("{}@example.org", now);
    write_file(outside() / "last.eml", format_mail(mail));
    write_file(archive(), try_read_file(archive()).value_or("") +
                              "From list@example.org Mon Mar  4 09:00:00 2024\n" +
                              format_mail(mail) + "\n");
  }

  Mail send_draft(const Mailbox& from) {
    const Mail mail = parse_mail(read_file(draft())).value_or(Mail{});
    send(from, mail);
    return mail;
  }

  Mail cut_and_call(int rc) {
    const std::string name = fmt::format("1.2.0.rc{}", rc);
    const fs::path staging = outside() / "www" / fmt::format("rc{}", rc);
    tag(name);
    EXPECT_EQ(assay({"candidate", name, "-o", staging, "--sign", manager}).status, 0);
    const Answer called = vote({"call", staging});
    EXPECT_EQ(called.status, 0) << called.log;
    send_draft(rita);
    fs::copy_file(outside() / "last.eml", outside() / "call.eml",
                  fs::copy_options::overwrite_existing);
    return parse_mail(read_file(outside() / "call.eml")).value_or(Mail{});
  }

  /// A voter who has only the opening mail validates the candidate, and sends the reply as it is.
  void validate_and_reply(const Mailbox& voter, const Strings& flags = {}) {
    const fs::path desk = outside() / voter.name;
    fs::create_directories(desk);
    Strings arguments = {"validate", "-C",   desk,     outside() / "call.eml",
                         "--repo",   root(), "--keys", keys(),
                         "-o",       draft()};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const Answer answer = ask(arguments);
    EXPECT_LE(answer.status, 1) << answer.log;
    send_draft(voter);
  }

  static constexpr release::Moment hour = 3600;
  const Mailbox rita{"Rita Moor", "rita@example.org"};
  const Mailbox ann{"Ann Abel", "ann@example.org"};
  const WebServer server{outside() / "www"};
  release::Moment now = 1709542800;
};

TEST_F(ReleaseWeek, FromACancelledCandidateToTheAnnouncement) {
  write_script("src/check.sh", "test \"$ONEDNN\" = off");
  const Mail first_call = cut_and_call(0);
  EXPECT_EQ(first_call.subject, "[VOTE] Release demo 1.2.0 RC0");
  validate_and_reply(ann);

  const Answer objected = vote({"tally", archive()});
  EXPECT_EQ(objected.text("/outcome"), "open");
  EXPECT_EQ(objected.text("/votes/0/vote"), "-1");
  vote({"cancel", archive(), "--reason", "A tutorial fails with oneDNN."});
  const Mail cancel = send_draft(rita);
  EXPECT_EQ(cancel.in_reply_to, first_call.id);
  EXPECT_THAT(cancel.body, HasSubstr("Ann Abel: -1"));
  now += 100 * hour;
  EXPECT_EQ(vote({"tally", archive()}).text("/outcome"), "cancelled");
  EXPECT_EQ(vote({"announce", archive()}).status, 1);

  write_script("src/check.sh", "true");
  const Mail second_call = cut_and_call(1);
  EXPECT_THAT(second_call.body, HasSubstr("Changes since 1.2.0.rc0:"));
  validate_and_reply(ann, {"--cell", "onednn=off"});
  const Answer early = vote({"tally", archive()});
  EXPECT_EQ(early.json.at("untried").at("values"), Json::array({"onednn=on"})) << early.log;
  validate_and_reply({"Bob Birch", "bob@example.org"});
  Mail by_hand = reply_to(second_call);
  by_hand.body = "It runs here, so +1 from me.\n";
  send({"Cem Cole", "cem@example.org"}, by_hand);
  EXPECT_EQ(vote({"tally", archive()}).status, 3);

  now += 72 * hour;
  const Answer passed = vote({"tally", archive()});
  EXPECT_EQ(passed.status, 0) << passed.log;
  EXPECT_THAT(passed.json.at("untried").at("values"), IsEmpty());
  EXPECT_THAT(passed.json.at("unclear"), IsEmpty());
  const Mail result = send_draft(rita);
  EXPECT_EQ(result.subject, "[RESULT][VOTE] Release demo 1.2.0 RC1");
  EXPECT_EQ(result.in_reply_to, second_call.id);
  EXPECT_THAT(result.body, HasSubstr("  +1 Ann Abel\n  +1 Bob Birch\n  +1 Cem Cole\n"));

  EXPECT_EQ(vote({"announce", archive(), "--download", "https://example.org/demo/"}).status, 0);
  const Mail announcement = send_draft(rita);
  EXPECT_EQ(announcement.subject, "[ANNOUNCE] demo 1.2.0 released");
  EXPECT_EQ(announcement.to.at(0).address, "dev@example.org");
  EXPECT_THAT(announcement.body,
              AllOf(HasSubstr("https://example.org/demo/"), HasSubstr(server.url("/KEYS"))));
}

}  // namespace
}  // namespace assay::test
