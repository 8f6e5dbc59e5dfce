// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/triage/log.h"
#include "reports/style.h"

namespace assay::reports {

/// What `assay triage` found.
struct TriageReport {
  struct Input {
    std::string name;
    std::size_t failures = 0;
    ci::LogHints hints;
  };

  std::vector<Input> inputs;
  ci::Triage triage;  ///< Of all inputs together.
};

/// Each group with its best example, then the totals. `in_full` shows every failure, whole.
std::string triage_text(const TriageReport& report, const Style& style, bool in_full);

/// docs/json.md lists its keys.
void write_triage_json(const TriageReport& report, const Write& write);

}  // namespace assay::reports
