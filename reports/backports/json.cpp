// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <array>
#include <ctime>
#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "reports/backports/backports.h"
#include "reports/json_values.h"
#include "support/units.h"

namespace assay::reports {
namespace {

using ci::Json;
using release::backports::AuditedCommit;
using release::backports::FixRank;
using release::backports::Status;
using release::backports::Tip;

// In the order of the enumerators.
constexpr std::array status_words = {"missing", "reverted", "present"};
constexpr std::array applies_words = {"cleanly", "conflicts", "empty", "unknown"};
constexpr std::array fix_words = {"none", "minor", "likely", "severe"};

Json tip_json(const Tip& tip) {
  return {{"ref", tip.name}, {"commit", tip.commit}, {"commits", tip.commits}};
}

Json commit_json(const AuditedCommit& entry) {
  Json on_target = Json::array();
  for (const auto& witness : entry.on_target) on_target.push_back(witness.commit);
  return {
      {"commit", entry.commit.id},
      {"subject", entry.commit.subject},
      {"status", status_words.at(static_cast<std::size_t>(entry.status))},
      {"evidence", entry.evidence},
      {"author", entry.commit.author},
      {"date", utc_time(entry.commit.committed)},
      {"merge", entry.is_merge()},
      {"fix", fix_words.at(static_cast<std::size_t>(entry.fix))},
      {"likely_fix", entry.fix >= FixRank::likely},
      {"wanted", entry.is_wanted()},
      {"left_out", or_null(entry.left_out)},
      {"reverted_on_source", or_null(entry.reverted_on_source)},
      {"on_target", on_target},
      {"related", entry.related ? Json(entry.related->commit) : Json()},
      {"changed_lines", entry.changed_lines},
      {"shared_lines", entry.shared_lines},
      {"lacks", entry.lacks},
      {"applies",
       entry.applies ? Json(applies_words.at(static_cast<std::size_t>(*entry.applies))) : Json()},
      {"conflicts", entry.conflicts},
      {"readable", entry.is_readable},
      {"unreadable", entry.unreadable}};
}

}  // namespace

std::string backports_json(const release::backports::Audit& audit) {
  Json commits = Json::array();
  for (const auto& entry : audit.commits) commits.push_back(commit_json(entry));
  const auto count = [&](Status status) {
    return std::ranges::count(audit.commits, status, &AuditedCommit::status);
  };
  const Json document = {
      {"schema", 1},
      {"from", tip_json(audit.from)},
      {"to", tip_json(audit.to)},
      {"not_backported", or_null(audit.left_out_file)},
      {"counts",
       {{"present", count(Status::present)},
        {"missing", count(Status::missing)},
        {"reverted", count(Status::reverted)},
        {"wanted", std::ranges::count_if(audit.commits, &AuditedCommit::is_wanted)}}},
      {"warnings", audit.warnings},
      {"commits", std::move(commits)}};
  return ci::dump(document, 2) + "\n";
}

}  // namespace assay::reports
