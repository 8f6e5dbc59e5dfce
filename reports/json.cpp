// SPDX-License-Identifier: Apache-2.0
#include "reports/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "ci/record/queries.h"
#include "ci/record/verdict.h"
#include "ci/record/verification.h"
#include "release/candidate/regressions.h"
#include "release/votes/suggestion.h"
#include "reports/candidate/reply.h"
#include "reports/cells.h"
#include "reports/gaps.h"
#include "reports/investigate/history.h"
#include "reports/json_values.h"
#include "reports/phrases.h"

namespace assay::reports {
namespace {

using ci::Json;

std::string text_of(const Json& document) {
  return ci::dump(document, 2) + "\n";
}

/// A record in which the keys for things that may be absent are null rather than empty.
template <typename Record>
Json entry_of(const Record& record, std::initializer_list<const char*> optional_keys) {
  Json entry = ci::to_json(record);
  for (const char* key : optional_keys) entry[key] = or_null(entry[key].get<std::string>());
  return entry;
}

Json cell_entry(const matrix::Cell& cell) {
  return {{"id", cell.id()}, {"values", ci::values_to_json(cell.values)}};
}

Json cell_entries(const ci::Run& run) {
  const Strings states = cell_states(run);
  Json cells = Json::array();
  for (const auto& planned : run.start.cells) {
    Json cell = cell_entry(planned.cell);
    cell["experimental"] = planned.experimental;
    cell["state"] = states[cells.size()];
    cell["builds"] = Json::array();
    for (const auto* build : ci::builds_of(run, planned.cell.id())) {
      cell["builds"].push_back(entry_of(*build, {"source", "reason", "log"}));
      cell["builds"].back().erase("cells");
    }
    cells.push_back(std::move(cell));
  }
  return cells;
}

Json failure_entry(const ci::Failure& failure, const ci::Run& run, bool with_locals) {
  Json entry = entry_of(failure, {"build", "suite", "test", "signal", "note", "log"});
  entry.erase("test_seed");
  entry.erase("run_seed");
  if (!with_locals || failure.locals.empty()) entry.erase("locals");
  entry.erase("needs_batch");
  entry.erase("after");
  entry["replays"] = ci::tests_to_replay(run, failure);
  entry["repro"] = repro_command(failure);
  entry["command"] = portable_command(failure, run);
  if (const auto& validation = run.start.validation) {
    const release::Before before = release::outcome_before(failure, *validation);
    entry["regression"] =
        before == release::Before::not_run ? Json() : Json(before == release::Before::passed);
  }
  return entry;
}

Json mark_entry(const ci::RunMark& mark) {
  if (mark.run.empty()) return {};
  return {{"run", mark.run},
          {"started", mark.started},
          {"commit", or_null(mark.commit)},
          {"modified", mark.modified}};
}

Json group_entry(const ci::Group& group, const ci::Run& run) {
  Json only_with = Json::object();
  Json explanations = Json::array();
  for (const auto& explanation : group.explanations) {
    explanations.push_back(ci::values_to_json(explanation.values));
    only_with.update(explanations.back());
  }
  return {
      {"id", group.id},
      {"title", group.title},
      {"failures", group.failures},
      {"only_with", only_with},
      {"confirmed", group.confirmed},
      {"explanations", explanations},
      {"cells_failed", group.cells_failed},
      {"cells_passed", group.cells_passed},
      {"blame", blame_phrase(group, run)},
      {"history", or_null(std::string(name_of(group.history.novelty)))},
      {"earlier_runs", group.history.runs},
      {"first_seen", mark_entry(group.history.first_seen)},
      {"last_passed", mark_entry(group.history.last_passed)},
      {"baseline",
       run.start.baseline.empty() ? Json() : Json(std::string(name_of(group.history.baseline)))}};
}

Json timing_entries(const ci::Run& run) {
  Json entries = Json::array();
  for (const auto& timing : run.end.timings) {
    Json entry = entry_of(timing, {"reason", "clock"});
    for (auto& value : entry) {
      if (value.is_number_float() && value.get<double>() == 0) value = nullptr;
    }
    entries.push_back(std::move(entry));
  }
  return entries;
}

Json part_entries(const ci::Run& run) {
  Json entries = Json::array();
  for (const auto& part : run.start.parts) {
    entries.push_back({{"name", part.name},
                       {"run", or_null(part.run)},
                       {"shard", or_null(part.shard)},
                       {"junit", part.junit},
                       {"foreign", part.foreign},
                       {"machine", part.junit ? Json() : ci::to_json(part.machine)},
                       {"failures", part.failures}});
  }
  return entries;
}

/// All but the lists of failures, groups and results.
Json overview(const ci::Run& run) {
  const ci::RunStart& start = run.start;
  const auto [verdict, reason] = ci::judge(run);
  const auto suggestion = release::suggest_vote(run);
  const ci::Counts counted = ci::count_outcomes(run.results);
  Json counts;
  for (std::size_t i = 0; i < ci::outcome_names.size(); ++i) {
    counts[std::string(ci::outcome_names.at(i))] = counted.of(static_cast<ci::Outcome>(i));
  }
  Json document = {
      {"schema", 1},
      {"run", start.id},
      {"project", start.project},
      {"plan", or_null(start.plan)},
      {"seed", start.seed},
      {"shard", or_null(start.shard)},
      {"strict", start.strict},
      {"baseline", or_null(start.baseline)},
      {"against", start.against.empty()
                      ? Json()
                      : Json{{"name", start.against}, {"commit", start.against_commit}}},
      {"started", start.started},
      {"seconds", seconds_in(run.end.duration)},
      {"verdict", std::string(ci::name_of(verdict))},
      {"reason", reason},
      {"vote",
       {{"suggested", std::string(release::name_of(suggestion.vote))},
        {"reason", suggestion.reason}}},
      {"not_checked", all_gaps(run)},
      {"warnings", warnings(run)},
      {"unmapped", start.unmapped},
      {"source",
       {{"commit", or_null(start.source.commit)},
        {"digest", start.source.digest},
        {"modified", start.source.modified},
        {"changed_during_run", run.end.source_changes}}},
      {"machine", ci::to_json(start.machine)},
      {"parts", part_entries(run)},
      {"images", run.end.images},
      {"pairs", {{"covered", run.end.pairs_covered}, {"possible", run.end.pairs_possible}}},
      {"cells", cell_entries(run)},
      {"counts", counts},
      {"timings", timing_entries(run)}};
  if (start.validation) {
    document["candidate"] = ci::to_json(start.validation->verification);
    document["previous"] = or_null(start.validation->previous);
  }
  return document;
}

/// Adds the lists, limited to one failure if `only` is set. Results are written as they go, each on
/// one line, since a tree of all of them would take many times the run's own memory.
void write_with_lists(Json document, const ci::Run& run, const ci::Failure* only,
                      const Write& write) {
  document["failures"] = Json::array();
  document["groups"] = Json::array();
  for (const auto& failure : run.failures) {
    if (!only || failure.id == only->id)
      document["failures"].push_back(
          failure_entry(failure, run, only != nullptr || document.contains("repro")));
  }
  for (const auto& group : run.groups) {
    if (!only || group.id == only->group) document["groups"].push_back(group_entry(group, run));
  }
  std::string text = ci::dump(document, 2);
  text.replace(text.rfind('\n'), std::string::npos, ",\n  \"results\": [");
  const char* separator = "\n    ";
  for (const auto& result : run.results) {
    if (only && result.failure != only->id) continue;
    ci::append_json(text.append(std::exchange(separator, ",\n    ")), result);
    if (text.size() < std::size_t{64} * 1024) continue;
    write(text);
    text.clear();
  }
  write(text + "\n  ]\n}\n");
}

std::string with_lists(Json document, const ci::Run& run, const ci::Failure* only) {
  std::string text;
  write_with_lists(std::move(document), run, only, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace

void write_run_json(const ci::Run& run, const Write& write) {
  write_with_lists(overview(run), run, nullptr, write);
}

std::string failure_json(const ci::Failure& failure, const ci::Run& run) {
  return with_lists(overview(run), run, &failure);
}

std::string repro_json(const ci::Reproduction& reproduction) {
  constexpr std::array findings = {"same_failure", "other_failure", "passed", "not_run",
                                   "failed_again"};
  Json document = overview(reproduction.run);
  document["repro"] = {{"of", reproduction.run.start.repro_of},
                       {"finding", findings.at(static_cast<std::size_t>(reproduction.finding))},
                       {"reason", or_null(reproduction.reason)},
                       {"caveats", reproduction.caveats},
                       {"differences", Json::array()}};
  for (const auto& [what, there, here] : reproduction.differences)
    document["repro"]["differences"].push_back({{"what", what}, {"there", there}, {"here", here}});
  return with_lists(std::move(document), reproduction.run, nullptr);
}

std::string cells_json(const std::vector<matrix::Cell>& cells) {
  Json entries = Json::array();
  for (const auto& cell : cells) entries.push_back(cell_entry(cell));
  return text_of({{"cells", entries}});
}

std::string error_json(const Problem& problem) {
  const auto number = [](int value) { return value == 0 ? Json() : Json(value); };
  return text_of({{"error",
                   {{"file", or_null(problem.place.file)},
                    {"line", number(problem.place.line)},
                    {"column", number(problem.place.column)},
                    {"cause", problem.cause},
                    {"hint", or_null(problem.hint)}}}});
}

std::string wrapped_json(const std::string& format, const std::string& text) {
  return text_of({{"format", format}, {"text", text}});
}

std::string folder_json(const std::string& format, const std::string& path) {
  return text_of({{"format", format}, {"path", path}});
}

}  // namespace assay::reports
