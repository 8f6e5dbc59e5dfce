// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <fmt/format.h>

#include <string>

#include "release/votes/tally.h"
#include "support/units.h"

// Builds vote threads for tests.
namespace assay::release::test {

inline constexpr Moment hour = 3600;
inline constexpr Moment called = 1709542800;  ///< Monday 2024-03-04 09:00 UTC.

inline constexpr std::string_view usual_call =
    "The candidate is staged. The vote is open for 72 hours.\n\n[ ] +1 release\n[ ] -1 do not\n";

/// "Ann Abel" is "Ann Abel <ann@example.org>".
inline std::string mailbox(const std::string& name) {
  if (contains(name, "<")) return name;
  return fmt::format("{} <{}@example.org>", name, to_lower(name.substr(0, name.find(' '))));
}

inline TallyRules rules_at(Moment hours_after_call) {
  std::string roster;
  for (const char* name : {"Ann Abel", "Bob Birch", "Cem Cole", "Dot Dale", "Rita Moor"}) {
    roster.append(mailbox(name)) += '\n';
  }
  return {.roster = parse_roster(roster, "roster"), .now = called + hours_after_call * hour};
}

/// "Ann Abel +1 binding; Eve East -0; ?Bob Birch": the votes, then the unclear mails.
inline std::string summary(const Tally& tally) {
  Strings parts;
  for (const auto& vote : tally.votes) {
    parts.push_back(fmt::format("{} {}{}", vote.from.person.name, vote.value,
                                vote.binding.value_or(false) ? " binding" : ""));
  }
  for (const auto& unclear : tally.unclear) parts.push_back("?" + unclear.from.person.name);
  return join(parts, "; ");
}

inline Tally tally_of(const std::string& text, const TallyRules& rules = rules_at(200)) {
  return count_votes(parse_posts(text, "thread"), rules);
}

struct Sent {
  std::string subject;
  std::string headers;
  std::optional<Moment> hours;  ///< After the first call. Else a minute after the mail before.
};

/// An mbox that starts with Rita Moor's call.
class Mbox {
 public:
  explicit Mbox(std::string_view call_text = usual_call) { call("Wren 2.1.0 RC2", call_text); }

  Mbox& call(const std::string& title, std::string_view body = usual_call,
             const std::string& list = "dev@example.org") {
    subject_ = "[VOTE] Release " + title;
    list_ = list;
    call_.reset();
    reply("Rita Moor", body, {.subject = subject_});
    call_ = count_;
    return *this;
  }

  Mbox& reply(const std::string& from, std::string_view body, const Sent& sent = {}) {
    const Moment date = sent.hours ? called + *sent.hours * hour : called + count_ * 60;
    const std::string iso = utc_time(date);
    ++count_;
    text += fmt::format(
        "From list@example.org Mon Mar  4 09:00:00 2024\nFrom: {}\nTo: {}\nSubject: {}\n"
        "Date: {} Mar 2024 {} +0000\nMessage-ID: <{}@example.org>\n{}{}\n{}\n\n",
        mailbox(from), list_, sent.subject.empty() ? "Re: " + subject_ : sent.subject,
        iso.substr(8, 2), iso.substr(11, 8), count_,
        call_ ? fmt::format("In-Reply-To: <{}@example.org>\n", *call_) : "", sent.headers, body);
    return *this;
  }

  Mbox& three_in_favour() {
    return reply("Ann Abel", "+1").reply("Bob Birch", "+1").reply("Cem Cole", "+1");
  }

  Tally tally(Moment hours_after_call = 200) const {
    return tally_of(text, rules_at(hours_after_call));
  }
  std::string votes() const { return summary(tally()); }

  std::string text;

 private:
  std::string subject_;
  std::string list_;
  std::optional<Moment> call_;
  Moment count_ = 0;
};

}  // namespace assay::release::test
