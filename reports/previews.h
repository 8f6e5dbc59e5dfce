// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "ci/runner/run_plan.h"

// What `run --dry-run` and `run --list` print.
namespace assay::reports {

std::string plan_text(const ci::RunPlan& plan);
std::string plan_json(const ci::RunPlan& plan);

/// A line for each test: its cell, suite and name, with tabs between.
std::string listing_text(const std::vector<ci::Result>& tests);
std::string listing_json(const std::vector<ci::Result>& tests, const Strings& not_listed);

}  // namespace assay::reports
