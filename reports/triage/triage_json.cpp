// SPDX-License-Identifier: Apache-2.0
#include <nlohmann/json.hpp>

#include "ci/record/json.h"
#include "reports/json_values.h"
#include "reports/triage/triage.h"

namespace assay::reports {
namespace {

using ci::Json;

/// With the keys that a run's failures have, as far as a log can fill them.
Json failure_entry(const ci::Failure& failure) {
  Json frames = Json::array();
  for (const auto& frame : failure.frames) {
    frames.push_back({{"function", frame.function},
                      {"file", frame.file},
                      {"line", frame.line},
                      {"module", frame.module}});
  }
  return {{"id", failure.id},
          {"stage", std::string(name_of(failure.stage))},
          {"suite", or_null(failure.suite)},
          {"test", or_null(failure.test)},
          {"cell", nullptr},
          {"outcome", std::string(name_of(failure.outcome))},
          {"signal", or_null(failure.signal)},
          {"message", failure.message},
          {"infrastructure", failure.infrastructure},
          {"flaky", failure.flaky},
          {"seeds", failure.seeds},
          {"frames", std::move(frames)},
          {"note", or_null(failure.note)},
          {"output", failure.output},
          {"log", failure.log},
          {"group", failure.group},
          {"repro", failure.log == "standard input"
                        ? Json()
                        : Json("assay repro --from " + shell_quote(failure.log))}};
}

Json input_entry(const TriageReport::Input& input) {
  const ci::LogHints& hints = input.hints;
  return {{"name", input.name},
          {"failures", input.failures},
          {"commit", or_null(hints.commit)},
          {"cell", or_null(hints.cell)},
          {"seeds", hints.seeds},
          {"tools", hints.tools}};
}

Json overview(const TriageReport& report) {
  const ci::Triage& triage = report.triage;
  Json document = {
      {"schema", 1}, {"inputs", Json::array()}, {"gaps", triage.gaps}, {"notes", triage.notes}};
  for (const auto& input : report.inputs) document["inputs"].push_back(input_entry(input));
  if (const auto& counts = triage.counts) {
    // A log's totals do not tell crashes and time-outs from other failures.
    document["counts"] = {{"passed", counts->passed},
                          {"failed", counts->failed},
                          {"crashed", 0},
                          {"timed_out", 0},
                          {"flaky", counts->flaky},
                          {"skipped", counts->skipped},
                          {"not_run", counts->not_run}};
  }
  document["groups"] = Json::array();
  for (const auto& group : triage.groups) {
    document["groups"].push_back({{"id", group.id},
                                  {"title", group.title},
                                  {"failures", group.failures},
                                  {"only_with", Json::object()},
                                  {"confirmed", false}});
  }
  return document;
}

}  // namespace

void write_triage_json(const TriageReport& report, const Write& write) {
  // Failures are written one by one, since a tree of them all would take several times their
  // memory.
  std::string text = ci::dump(overview(report), 2);
  write(text.replace(text.rfind('\n'), std::string::npos, ",\n  \"failures\": ["));
  const char* separator = "\n";
  for (const auto& failure : report.triage.failures) {
    text = indented(ci::dump(failure_entry(failure), 2), "    ");
    text.pop_back();
    write(std::exchange(separator, ",\n") + text);
  }
  write("\n  ]\n}\n");
}

}  // namespace assay::reports
