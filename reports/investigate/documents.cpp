// SPDX-License-Identifier: Apache-2.0
#include "reports/investigate/documents.h"

#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "reports/json_values.h"

namespace assay::reports {
namespace {

using ci::Json;

std::string document(const Json& members) {
  Json whole = {{"schema", 1}};
  whole.update(members);
  return ci::dump(whole, 2) + "\n";
}

template <typename Item, typename Convert>
Json list_of(const std::vector<Item>& items, const Convert& convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

template <typename Enum>
const char* word_for(Enum value, std::initializer_list<const char*> words) {
  return *std::next(words.begin(), static_cast<std::ptrdiff_t>(value));
}

Json rate_entry(ci::Rate rate) {
  const auto [low, high] = ci::interval_of(rate);
  return {{"trials", rate.trials},
          {"failed", rate.failures},
          {"rate", rate.value()},
          {"interval", {low, high}}};
}

Json with_probe(Json entry, const ci::Probe& probe) {
  entry.update({{"finding", word_for(probe.finding, {"passes", "fails", "skipped"})},
                {"trials", probe.rate.trials},
                {"failed", probe.rate.failures},
                {"reason", or_null(probe.reason)}});
  return entry;
}

Json flakiness_entry(const ci::Flakiness& test) {
  Json entry = {{"suite", test.name.suite},
                {"test", test.name.test},
                {"finding", word_for(test.kind, {"passes", "always_fails", "depends_on_seed",
                                                 "random", "depends_on_order", "not_run"})},
                {"reason", or_null(test.reason)}};
  entry.update(rate_entry(test.alone));
  entry["same_seed"] = test.same_seed.trials == 0 ? Json() : rate_entry(test.same_seed);
  entry["in_batch"] = test.in_company.trials == 0 ? Json() : rate_entry(test.in_company);
  entry["failures"] = list_of(test.failures, [](const ci::Failure& failure) -> Json {
    return {{"id", failure.id},
            {"seed", failure.run_seed},
            {"seeds", failure.seeds},
            {"message", failure.message},
            {"group", failure.group}};
  });
  return entry;
}

Json level_entry(const ci::Bisection::Level& level) {
  return {{"first_bad", level.suspects.size() == 1 ? Json(level.suspects[0].id) : Json()},
          {"suspects", list_of(level.suspects, [](const Commit& commit) -> Json {
             return {{"commit", commit.id}, {"subject", commit.subject}, {"author", commit.author}};
           })}};
}

Json change_entry(const ci::Change& change) {
  return {{"cell", change.cell},
          {"suite", or_null(change.suite)},
          {"test", or_null(change.test)},
          {"subject", change.subject},
          {"before", change.before},
          {"after", change.after},
          {"failure", change.failure ? Json(change.failure->id) : Json()},
          {"reason", or_null(change.reason)}};
}

Json url_entry(const ci::UrlCheck& check) {
  return {{"url", check.url},
          {"dns_seconds", check.lookup ? Json(seconds_in(*check.lookup)) : Json()},
          {"load_seconds", seconds_in(check.total)},
          {"bytes", check.bytes},
          {"error", or_null(check.error)}};
}

}  // namespace

std::string flaky_json(const ci::FlakyStudy& study) {
  return document({{"cell", study.cell},
                   {"seed", study.seed},
                   {"tests", list_of(study.tests, flakiness_entry)},
                   {"unmapped", study.unmapped},
                   {"not_checked", study.gaps},
                   {"interrupted", study.interrupted}});
}

std::string isolate_json(const ci::Isolation& isolation, const ci::Failure& failure) {
  const ci::Blame& blame = isolation.trigger.blame;
  Json only_with = Json::object();
  for (const auto& explanation : blame.explanations)
    only_with.update(ci::values_to_json(explanation.values));
  return document(
      {{"failure", failure.id},
       {"finding",
        isolation.own.finding == ci::Probe::Finding::fails ? "isolated" : "not_reproduced"},
       {"reason", or_null(isolation.own.reason)},
       {"only_with", only_with},
       {"confirmed", blame.confirmed},
       {"explanations", list_of(blame.explanations,
                                [](const auto& one) { return ci::values_to_json(one.values); })},
       {"not_checked", list_of(isolation.trigger.untried,
                               [](const auto& value) { return matrix::to_string({value}); })},
       {"after", isolation.after.items},
       {"after_is_minimal", isolation.after.is_minimal},
       {"cells",
        list_of(isolation.cells,
                [](const auto& step) { return with_probe({{"id", step.cell}}, step.probe); })},
       {"rate", rate_entry(isolation.own.rate)},
       {"confidence", isolation.confidence}});
}

std::string bisect_json(const ci::Bisection& bisection, const ci::Failure& failure) {
  const auto& levels = bisection.levels;
  Json members = {
      {"failure", failure.id},
      {"finding", word_for(bisection.finding, {"found", "range", "uncommitted", "not_reproduced",
                                               "good_fails", "good_untestable"})},
      {"reason", or_null(bisection.reason)}};
  members.update(level_entry(levels.empty() ? ci::Bisection::Level() : levels[0]));
  members["submodules"] = Json::array();
  for (std::size_t i = 1; i < levels.size(); ++i) {
    members["submodules"].push_back({{"path", levels[i].path}});
    members["submodules"].back().update(level_entry(levels[i]));
  }
  members["confidence"] = levels.empty() ? Json() : Json(bisection.confidence);
  members["rate"] = rate_entry(bisection.rate);
  members["steps"] = list_of(bisection.steps, [](const auto& step) {
    return with_probe({{"commit", step.commit}, {"submodule", or_null(step.path)}}, step.probe);
  });
  return document(members);
}

std::string compare_json(const ci::Comparison& comparison, const ci::Run& before,
                         const ci::Run& after) {
  return document({{"before", before.start.id},
                   {"after", after.start.id},
                   {"new_failures", list_of(comparison.new_failures, change_entry)},
                   {"still_failing", list_of(comparison.still_failing, change_entry)},
                   {"fixed", list_of(comparison.fixed, change_entry)},
                   {"vanished", list_of(comparison.vanished, change_entry)},
                   {"not_run", list_of(comparison.not_run, change_entry)},
                   {"added", list_of(comparison.added, change_entry)}});
}

std::string survey_json(const ci::Survey& survey, const std::string& version) {
  Json machine = ci::to_json(survey.machine);
  machine["memory_available"] = survey.memory_available;
  return document(
      {{"version", version},
       {"machine", machine},
       {"tools", survey.tools},
       {"project", or_null(survey.project)},
       {"commit", or_null(survey.commit)},
       {"modified_files", survey.modified},
       {"builds", list_of(survey.builds,
                          [](const ci::BuildOptions& build) -> Json {
                            return {{"name", build.name},
                                    {"system", build.system},
                                    {"cells", build.cells},
                                    {"settings", build.settings}};
                          })},
       {"environment", ci::values_to_json({survey.environment.begin(), survey.environment.end()})},
       {"urls", list_of(survey.urls, url_entry)},
       {"notes", survey.notes}});
}

std::string command_json(const std::string& line, const Strings& caveats) {
  return document({{"command", line}, {"caveats", caveats}});
}

}  // namespace assay::reports
