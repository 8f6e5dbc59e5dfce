// SPDX-License-Identifier: Apache-2.0
#include "reports/votes/json.h"

#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "reports/json_values.h"
#include "support/units.h"

namespace assay::reports {
namespace {

using ci::Json;

using reports::or_null;

Json or_null(std::optional<bool> value) {
  return value ? Json(*value) : Json();
}

Json or_null(std::optional<release::Moment> moment) {
  return moment ? Json(utc_time(*moment)) : Json();
}

/// `own` comes right after the voter.
Json utterance_entry(const release::Utterance& from, const Json& own) {
  Json entry = {{"voter", from.person.name}};
  entry.update(own);
  entry.update({{"quote", from.quote},
                {"address", or_null(from.person.address)},
                {"date", or_null(from.date)},
                {"place", from.place}});
  return entry;
}

Json tester_entry(const release::Tester& tester) {
  Json failures = Json::array();
  for (const auto& failure : tester.failures) {
    const Json whole = ci::to_json(failure);
    Json entry = {{"test", or_null(failure.test)}, {"signal", or_null(failure.signal)}};
    for (const char* key : {"outcome", "message", "seeds", "frames", "group"})
      entry[key] = whole[key];
    failures.push_back(std::move(entry));
  }
  return {{"voter", tester.name},  {"values", tester.values}, {"suites", tester.suites},
          {"cells", tester.cells}, {"said", tester.said},     {"failures", failures}};
}

Json mail_entry(const Mail& mail) {
  Strings to;
  for (const Mailbox& box : mail.to) to.push_back(box.address);
  return {{"to", to}, {"subject", mail.subject}, {"body", mail.body}};
}

Json counts_entry(const release::Tally& tally, bool binding) {
  Json counts;
  for (const char* value : {"+1", "+0", "-0", "-1"}) counts[value] = tally.count(value, binding);
  return counts;
}

}  // namespace

std::string tally_json(const release::Tally& tally, const release::Coverage& coverage,
                       const std::optional<Mail>& result) {
  Json document = {{"schema", 1},
                   {"subject", or_null(tally.subject.title)},
                   {"outcome", name_of(tally.outcome)},
                   {"reason", tally.reason},
                   {"opened", or_null(tally.opened)},
                   {"closes", or_null(tally.closes)},
                   {"mails", tally.mails}};
  document["counts"] = {{"binding", counts_entry(tally, true)},
                        {"other", counts_entry(tally, false)}};
  for (const char* key : {"votes", "unclear", "withdrawn", "tested"}) document[key] = Json::array();
  for (const auto& vote : tally.votes) {
    document["votes"].push_back(
        utterance_entry(vote.from, {{"vote", vote.value},
                                    {"binding", or_null(vote.binding)},
                                    {"says_binding", or_null(vote.says_binding)}}));
  }
  for (const auto& [from, reason] : tally.unclear) {
    document["unclear"].push_back(utterance_entry(from, {{"reason", reason}}));
  }
  for (const auto& from : tally.withdrawn) {
    document["withdrawn"].push_back(utterance_entry(from, Json::object()));
  }
  for (const auto& tester : coverage.testers) document["tested"].push_back(tester_entry(tester));
  document["untried"] = Json::object();
  document["untried"]["values"] = coverage.untried_values;
  document["untried"]["suites"] = coverage.untried_suites;
  document["warnings"] = tally.warnings;
  document["mail"] = result ? mail_entry(*result) : Json();
  return ci::dump(document, 2) + "\n";
}

std::string mail_json(const Mail& mail, const MailValues& values, const Strings& warnings) {
  const Json document = {
      {"schema", 1}, {"mail", mail_entry(mail)}, {"values", values}, {"warnings", warnings}};
  return ci::dump(document, 2) + "\n";
}

}  // namespace assay::reports
