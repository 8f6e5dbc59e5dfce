// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/investigate/repro.h"
#include "ci/record/run.h"
#include "reports/style.h"

namespace assay::reports {

/// Each group of failures, with how to see more of it.
std::string group_blocks(const ci::Run& run, const Style& style);

/// The groups of failures, what was not checked, and the verdict.
std::string summary(const ci::Run& run, const Style& style);

/// What ran, when and where, cell by cell, followed by the summary.
std::string run_details(const ci::Run& run, const Style& style);

/// All that is known of one failure.
std::string failure_details(const ci::Failure& failure, const ci::Run& run, const Style& style,
                            const fs::path& report_dir);

/// What came of `assay repro`.
std::string repro_summary(const ci::Reproduction& reproduction, const ci::Failure& original,
                          const Style& style);

}  // namespace assay::reports
