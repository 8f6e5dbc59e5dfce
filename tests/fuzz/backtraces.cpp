// SPDX-License-Identifier: Apache-2.0
#include "ci/triage/dialects/dialect.h"
#include "ci/triage/logs/testing/samples.h"
#include "support/encoding.h"
#include "tests/fuzz/target.h"

namespace assay::fuzz {
namespace {

Strings seeds() {
  Strings traces;
  for (const auto& sample : ci::samples::traces()) traces.push_back(sample.text);
  return traces;
}

void check(std::string_view input) {
  const std::string text = printable(input);
  for (const ci::LogDialect* dialect : ci::all_dialects()) {
    const auto report = dialect->find(text);
    require(!report || (report->offset < text.size() && report->end <= text.size()),
            "a report lies within its text");
  }
  ci::diagnose_test_output(text);
  ci::diagnose_build_log(text);
}

}  // namespace

Target backtraces() {
  return {.seeds = seeds, .check = check};
}

}  // namespace assay::fuzz
