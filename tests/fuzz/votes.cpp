// SPDX-License-Identifier: Apache-2.0
#include <nlohmann/json.hpp>

#include "release/candidate/vote_call.h"
#include "reports/votes/json.h"
#include "reports/votes/tally_text.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  const auto mail = [](const std::string& who, const std::string& start, const std::string& text) {
    return "From x Mon Jan  5 10:00:00 2026\nFrom: " + who + " <" + who +
           "@example.org>\nDate: Mon, 5 Jan 2026 10:00:00 +0000\nSubject: " + start +
           "[VOTE] Release foo 1.0.0 RC1\n\n" + text + "\n\n";
  };
  const std::string call = mail(
      "a", "", "Open for 72 hours.\nhttps://example.org/dist/\nTag: 1.0.0.rc1\n[ ] +1\n[ ] -1");
  return {call + mail("b", "Re: ", "+1 (binding)\n\nOn Monday, a wrote:\n> [ ] -1") +
              mail("c", "Re: ", "-1, it crashes with onednn=on") +
              mail("c", "Re: ", "Changing my vote to +1") + mail("a", "Re: ", "My own +1."),
          call + mail("a", "[CANCEL]", "Cancelled."),
          "Subject: [VOTE] Release foo 1.0.0\nFrom: a@example.org\n\nPlease vote.\n"};
}

void check(std::string_view input) {
  accepts([&] { release::read_vote_call(input); });
  accepts([&] { release::parse_roster(input, "roster"); });
  static const release::TallyRules rules{
      .roster = release::parse_roster("a@example.org\nb@example.org\nc@example.org\n", "roster"),
      .now = 2'000'000'000};
  const release::Tally tally = release::count_votes(release::parse_posts(input, "thread"), rules);
  require(
      tally.outcome != release::VoteOutcome::passed || tally.count("+1", true) >= release::quorum,
      "a vote that passed has its quorum");
  const release::Coverage coverage = release::who_tested_what(tally.words, {}, {"unit"});
  require(!contains(reports::tally_text(tally, coverage, {}), "\x1B"), "no escape is passed on");
  require(nlohmann::json::accept(reports::tally_json(tally, coverage, {})), "the tally is JSON");
}

}  // namespace

Target votes() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
