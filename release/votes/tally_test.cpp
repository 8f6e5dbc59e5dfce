// SPDX-License-Identifier: Apache-2.0
#include <gtest/gtest.h>

#include "release/votes/testing.h"
#include "support/units.h"

namespace assay::release::test {
namespace {

constexpr const char* three = "Ann Abel +1 binding; Bob Birch +1 binding; Cem Cole +1 binding";

bool warns(const Tally& tally, std::string_view part) {
  return contains(join(tally.warnings, "\n"), part);
}

std::string closing_of(const Mbox& mbox) {
  return utc_time(mbox.tally().closes.value_or(0));
}

TEST(Trap, TheSentenceThatStatesTheRuleIsNoVote) {
  EXPECT_EQ(Mbox("To pass, it takes at least 3\n+1 votes, and more +1 than -1.").votes(), "");
}

TEST(Trap, VotersAreNotMergedByTheListsAddress) {
  Mbox mbox;
  mbox.reply("Ann Abel via dev <dev@example.org>", "+1",
             {.headers = "Reply-To: dev@example.org, ann@example.org\n"})
      .reply("\"'Bob Birch' via dev\" <dev@example.org>", "-1",
             {.headers = "Reply-To: dev@example.org\nCc: Cem Cole <cem@example.org>, Bob Birch "
                         "<bob@example.org>\n"})
      .reply("Eve East via dev <dev@example.org>", "+0",
             {.headers = "X-Original-From: <eve@example.org>\n"});

  EXPECT_EQ(mbox.votes(), "Ann Abel +1 binding; Bob Birch -1 binding; Eve East +0");
}

TEST(Trap, AVoterWhomTheArchiveHidesIsUnclear) {
  Mbox mbox;
  mbox.reply("Ann Abel via dev <dev@example.org>", "+1", {.headers = "Cc: an...@example.org\n"})
      .reply("Eve East via dev <dev@example.org>", "+1",
             {.headers = "Cc: Bob Birch <bob@example.org>\n"});

  EXPECT_EQ(mbox.votes(), "?Ann Abel; ?Eve East");
}

TEST(Trap, ACancelledVoteNeverPasses) {
  for (const char* subject :
       {"[CANCEL][VOTE] Release Wren 2.1.0 RC2", "[VOTE] [CANCELLED] Release Wren 2.1.0 RC2",
        "Canceled: [VOTE] Release Wren 2.1.0 RC2", "Re: [VOTE] Release Wren 2.1.0 RC2 [WITHDRAWN]",
        "[CANCEL] Wren 2.1.0"}) {
    EXPECT_EQ(Mbox()
                  .three_in_favour()
                  .reply("Rita Moor", "Sorry.", {.subject = subject})
                  .tally(1)
                  .outcome,
              VoteOutcome::cancelled)
        << subject;
  }
  for (const char* body : {"I am cancelling this vote.", "This vote is canceled.",
                           "I'll cancel the vote and cut RC3."}) {
    EXPECT_EQ(Mbox().three_in_favour().reply("Rita Moor", body).tally().outcome,
              VoteOutcome::cancelled)
        << body;
  }
}

TEST(Trap, APodlingMembersClaimToBindIsShownAsAMismatch) {
  const Tally tally = Mbox().reply("Eve East", "+1 (binding)").tally();

  EXPECT_EQ(summary(tally), "Eve East +1");
  EXPECT_TRUE(warns(tally, "Eve East wrote binding, but is not on the roster"));
}

TEST(Trap, TheCallerVotesInsideTheOpeningMail) {
  EXPECT_EQ(Mbox(std::string(usual_call) + "\nI add my +1.").votes(), "Rita Moor +1 binding");
}

TEST(Trap, AMentorsVoteCountsWhenItsOwnerCarriesItOver) {
  EXPECT_EQ(Mbox("Our mentors Ann and Bob voted +1 on dev.")
                .reply("Ann Abel", "Bringing my +1 over.")
                .votes(),
            "Ann Abel +1 binding");
}

TEST(Trap, IdsAndRolesMayFollowTheValue) {
  EXPECT_EQ(Mbox().reply("Ann Abel", "+1 (binding) (aabel) Ann Abel").votes(),
            "Ann Abel +1 binding");
}

TEST(Trap, TheReleaseManagerHasNoImpliedVote) {
  EXPECT_EQ(Mbox().reply("Ann Abel", "+1").reply("Bob Birch", "+1").tally().outcome,
            VoteOutcome::failed);
}

TEST(Trap, AResultMailInTheFormOfVotesIsNotCounted) {
  Mbox mbox;
  mbox.reply("Ann Abel", "+1 aabel (IPMC)")
      .reply("Rita Moor", "+1 rmoor (IPMC)", {.subject = "[RESULT] [VOTE] Release Wren 2.1.0 RC2"})
      .reply("Bob Birch", "+1");

  EXPECT_EQ(mbox.votes(), "Ann Abel +1 binding");
}

TEST(Trap, AFlattenedReplyIsSplitAtItsAttributions) {
  EXPECT_EQ(summary(tally_of(
                "From: Ann Abel\nSubject: Re: [VOTE] Wren\n\n-1 On Mon, Mar 4, 2024 at 9:00 AM, "
                "Rita Moor "
                "<ri...@example.org> wrote: > The vote passes if a majority of at least three > +1 "
                "votes are cast. > > [ ] +1 yes > [ ] -1 no")),
            "Ann Abel -1 binding");
}

TEST(Trap, FlattenedNestedQuotesGoByDepthAndNameAndTheDeadlineMayBeExtended) {
  const Tally tally = tally_of(
      "On Thu, Mar 7, 2024 at 8:00 AM, Rita Moor <ri...@example.org> wrote: > I am extending the "
      "vote until "
      "March 20, 2024 12:00 UTC. > > On 5 March 2024 10:00, Bob Birch <b...@example.org> wrote: > "
      "> On 4 March 2024 "
      "11:00, Ann Abel <an...@example.org> wrote: > > > +1 > > > > > > On 4 March 2024 09:00, Rita "
      "Moor wrote: "
      "> > > > Please vote on the candidate. > > > > Rita > > -0 from me > > Bob");

  EXPECT_EQ(summary(tally), "Ann Abel +1 binding; Bob Birch -0 binding");
  EXPECT_EQ(tally.outcome, VoteOutcome::open);
}

TEST(Trap, AVoteAboveAnOutlookBlockIsTheOnlyOne) {
  EXPECT_EQ(Mbox().reply("Ann Abel", "+1\n\n-----Original Message-----\nFrom: Eve\n\n-1").votes(),
            "Ann Abel +1 binding");
}

TEST(Trap, AResultThatClaimsThreeVotesDoesNotMakeThemBind) {
  Mbox mbox;
  for (const char* name : {"Eve East", "Fay Fox", "Gus Gray"}) mbox.reply(name, "+1 (binding)");
  mbox.reply("Rita Moor", "It passed with three votes.",
             {.subject = "[RESULT][VOTE] Release Wren 2.1.0 RC2"});

  EXPECT_EQ(mbox.tally().outcome, VoteOutcome::failed);
}

TEST(Trap, OnlyBindingVotesDecide) {
  Mbox mbox;
  for (const char* name : {"Eve East", "Fay Fox", "Gus Gray"}) mbox.reply(name, "-1");

  EXPECT_EQ(mbox.three_in_favour().tally().outcome, VoteOutcome::passed);
}

TEST(Trap, TheLatestVoteInTheVoteThreadCounts) {
  Mbox mbox;
  mbox.reply("Eve East <eve@work.example.org>", "+1", {.hours = 9})
      .reply("Eve East", "-1", {.hours = 2})
      .reply("Eve East", "-1", {.subject = "[DISCUSS][VOTE] Release Wren 2.1.0 RC2", .hours = 10});

  EXPECT_EQ(mbox.votes(), "Eve East +1");
}

TEST(Tally, IsOpenUntilThePeriodIsOver) {
  Mbox mbox;
  mbox.three_in_favour();

  EXPECT_EQ(mbox.tally(71).outcome, VoteOutcome::open);
  EXPECT_EQ(mbox.tally(72).outcome, VoteOutcome::passed);
}

TEST(Tally, NeedsMoreInFavourThanAgainst) {
  Mbox mbox;
  mbox.three_in_favour().reply("Dot Dale", "-1").reply("Rita Moor", "-1");
  TallyRules rules = rules_at(100);
  rules.roster->push_back({"Eve East", {"eve@example.org"}});

  EXPECT_EQ(tally_of(mbox.text, rules).outcome, VoteOutcome::passed);
  EXPECT_EQ(tally_of(mbox.reply("Eve East", "-1").text, rules).outcome, VoteOutcome::failed);
}

TEST(Tally, TheCallsOwnClosingTimeCounts) {
  for (const auto& [call, closes] : std::initializer_list<std::pair<const char*, const char*>>{
           {"The vote is open until 2024-03-11 17:00 UTC.", "2024-03-11T17:00:00Z"},
           {"Voting starts March 4 and ends on Friday, March 8th at 5pm PST.",
            "2024-03-09T01:00:00Z"},
           {"The vote closes on 12 March 2024, 18:30 CET.", "2024-03-12T17:30:00Z"},
           {"The vote will be open for at least 72 hours, that is until\nSat, 09 Mar 2024 10:00:00 "
            "+0200.",
            "2024-03-09T08:00:00Z"},
           {"Please vote by Friday.", "2024-03-09T12:00:00Z"},
           {"Deadline:\n2024-03-10T00:00Z", "2024-03-10T00:00:00Z"},
           {"This vote runs for one week.", "2024-03-11T09:00:00Z"},
           {"It stays open for 120 hours.", "2024-03-09T09:00:00Z"},
           {"You have five days.", "2024-03-09T09:00:00Z"},
           {"The vote is open for 24 hours.", "2024-03-07T09:00:00Z"},
           {"The first vote was open for 9 days. Support for 1.x ends on 2025-01-01.",
            "2024-03-07T09:00:00Z"}}) {
    EXPECT_EQ(closing_of(Mbox(call)), closes) << call;
  }
  EXPECT_TRUE(warns(Mbox("The vote is open for 24 hours.").tally(), "less than the period"));
}

TEST(Tally, OnlyTheCallerExtendsOrCancelsInPassing) {
  EXPECT_EQ(closing_of(Mbox().reply("Rita Moor", "I am extending the vote by 48 hours.")),
            "2024-03-09T09:00:00Z");
  EXPECT_EQ(closing_of(Mbox().reply("Eve East", "I am extending the vote by 48 hours.")),
            "2024-03-07T09:00:00Z");
  Mbox mbox;
  mbox.reply("Eve East", "This vote is cancelled.")
      .reply("Eve East", "No.", {.subject = "[CANCEL][VOTE] Release Wren 2.1.0 RC2"})
      .reply("Rita Moor",
             "If that is true I will cancel the vote. I won't cancel this vote for a typo.")
      .three_in_favour();

  EXPECT_EQ(mbox.tally().outcome, VoteOutcome::passed);
  EXPECT_EQ(mbox.votes(), three + std::string("; ?Eve East"));
}

TEST(Tally, VotesOnAnEarlierCandidateStayThere) {
  Mbox mbox;
  mbox.three_in_favour()
      .call("Wren 2.1.0 RC3")
      .reply("Dot Dale", "+1")
      .reply("Rita Moor", "Done.", {.subject = "[CANCEL][VOTE] Release Wren 2.1.0 RC2"})
      .reply("Eve East", "+1", {.subject = "Re: [VOTE] Release Wren 2.1.0 RC2"})
      .reply("Eve East", "+1", {.subject = "[VOTE] A new logo"});
  TallyRules earlier = rules_at(100);
  earlier.subject = "rc2";

  EXPECT_EQ(mbox.votes(), "Dot Dale +1 binding");
  EXPECT_EQ(mbox.tally().outcome, VoteOutcome::failed);
  EXPECT_TRUE(warns(mbox.tally(), "Wren 2.1.0 RC2"));
  EXPECT_EQ(summary(tally_of(mbox.text, earlier)), three);
  EXPECT_EQ(tally_of(mbox.text, earlier).outcome, VoteOutcome::cancelled);
}

TEST(Tally, ASecondRoundStartsAfresh) {
  Mbox mbox;
  mbox.three_in_favour()
      .call("Wren 2.1.0 RC2", usual_call, "general@example.org")
      .reply("Dot Dale", "-0");

  Mbox renamed;
  renamed.three_in_favour()
      .reply("Rita Moor", "Passed.", {.subject = "[RESULT][VOTE] Release Wren 2.1.0 RC2"})
      .call("Wren (incubating) 2.1.0 RC2")
      .reply("Dot Dale", "-0");

  EXPECT_EQ(mbox.votes(), "Dot Dale -0 binding");
  EXPECT_EQ(renamed.votes(), "Dot Dale -0 binding");
}

TEST(Tally, SubjectsAsMailProgramsChangeThem) {
  Mbox mbox;
  mbox.reply("Ann Abel", "+1", {.subject = "AW: [EXTERNAL] Re: [vote] release wren 2.1.0 rc2"})
      .reply("Bob Birch", "+1", {.subject = "回复：[VOTE] Release Wren 2.1.0 RC2"})
      .reply("Cem Cole", "+1", {.subject = "[VOTE] Release Wren 2.1.0 RC2"})
      .reply("Dot Dale", "+1", {.subject = "Out of Office: [VOTE] Release Wren 2.1.0 RC2"})
      .reply("Dot Dale", "+1", {.headers = "Auto-Submitted: auto-replied\n"})
      .reply("Eve East", "+1", {.subject = "Old JDKs (was: [VOTE] Release Wren 2.1.0 RC2)"});

  EXPECT_EQ(mbox.votes(), three + std::string("; ?Eve East"));
}

TEST(Tally, ARosterNameAtAnUnknownAddressIsUnclear) {
  Mbox mbox;
  mbox.reply("A. <ANN@Example.org.INVALID>", "+1")
      .reply("Bob Birch", "+1")
      .reply("Cem Cole <c@else.example.org>", "+1");

  EXPECT_EQ(mbox.votes(), "Ann Abel +1 binding; Bob Birch +1 binding; ?Cem Cole");
  EXPECT_TRUE(warns(mbox.tally(), "could change the outcome"));
  EXPECT_EQ(mbox.reply("Cem Cole", "+1").votes(), three);
}

TEST(Tally, WithoutARosterNothingIsKnownToBind) {
  const Tally tally = tally_of(Mbox().three_in_favour().text, {.now = called + 100 * hour});

  EXPECT_EQ(tally.votes.at(0).binding, std::nullopt);
  EXPECT_EQ(tally.outcome, VoteOutcome::unknown);
}

TEST(Tally, AReplayLeavesLaterMailOut) {
  TallyRules rules = rules_at(80);
  rules.is_replay = true;

  EXPECT_EQ(summary(tally_of(Mbox().three_in_favour().reply("Ann Abel", "-1", {.hours = 90}).text,
                             rules)),
            three);
}

}  // namespace
}  // namespace assay::release::test
