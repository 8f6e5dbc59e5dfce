// SPDX-License-Identifier: Apache-2.0
#include <nlohmann/json.hpp>

#include "ci/triage/logs/testing/samples.h"
#include "reports/triage/triage.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  Strings logs = {R"(<?xml version="1.0"?><testsuites><testsuite name="s" failures="1">
<testcase classname="a" name="b" time="0.1"><failure message="m">x.cpp:3: no</failure></testcase>
<testcase name="c"><skipped/><system-out>SEED=1</system-out></testcase></testsuite></testsuites>)"};
  for (const auto& sample : ci::samples::runs()) logs.push_back(sample.text);
  for (const auto& sample : ci::samples::traces()) logs.push_back(sample.text);
  return logs;
}

void check(std::string_view input) {
  ci::LogReader reader("log");
  reader.feed(input.substr(0, input.size() / 3));
  reader.feed(input.substr(input.size() / 3));
  const reports::TriageReport report{.triage = reader.finish()};
  std::size_t grouped = 0;
  for (const auto& group : report.triage.groups) grouped += group.failures.size();
  require(grouped == report.triage.failures.size(), "each failure is in one group");
  require(!contains(reports::triage_text(report, {}, true), "\x1B"), "no escape is passed on");
  std::string json;
  reports::write_triage_json(report, [&](std::string_view piece) { json += piece; });
  require(nlohmann::json::accept(json), "the report is JSON");
}

}  // namespace

Target logs() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
