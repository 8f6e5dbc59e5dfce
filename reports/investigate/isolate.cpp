// SPDX-License-Identifier: Apache-2.0
#include "reports/investigate/isolate.h"

#include "reports/investigate/bisect.h"
#include "reports/investigate/flaky.h"

namespace assay::reports {
namespace {

std::string values_phrase(const ci::Trigger& trigger) {
  Strings choices;
  for (const auto& explanation : trigger.blame.explanations)
    choices.push_back(matrix::to_string(explanation.values));
  if (!choices.empty())
    return (trigger.blame.confirmed ? "only with " : "suspected with ") + join(choices, " or ");
  return trigger.untried.empty() ? "with every axis value"
                                 : "with every axis value that could be tried";
}

}  // namespace

std::string isolate_text(const ci::Isolation& isolation, const ci::Failure& failure,
                         const Style& style) {
  const std::string subject = ci::subject_of(failure);
  if (isolation.own.finding != ci::Probe::Finding::fails)
    return style.status(
        "Not found", "the failure of " + subject + " does not show again: " + isolation.own.text(),
        Tone::warning);

  Strings conditions;
  if (const auto& [tests, is_minimal] = isolation.after; !tests.empty()) {
    conditions.push_back((is_minimal ? "only after " : "after some or all of ") +
                         list_some(tests, 10));
  }
  if (failure.cell != "default") {
    conditions.push_back(isolation.runs_once ? "in a suite that runs once for all cells"
                                             : values_phrase(isolation.trigger));
  }
  if (conditions.empty()) conditions.emplace_back("by itself, and the project has no axes");

  std::string text;
  if (isolation.own.rate.passes() > 0)
    text += style.status("Flaky", "it failed " + rate_phrase(isolation.own.rate), Tone::warning);
  if (!isolation.trigger.untried.empty())
    text += style.status("Not checked",
                         "no cell could tell about " + matrix::to_string(isolation.trigger.untried),
                         Tone::warning);
  return text +
         style.status("Isolated",
                      subject + " fails " + join(conditions, ", and ") + " (" +
                          count_of(isolation.cells.size(), "other cell") + " tried, confidence " +
                          confidence_phrase(isolation.confidence) + ")",
                      Tone::good);
}

}  // namespace assay::reports
