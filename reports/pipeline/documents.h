// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/pipeline/foreign.h"
#include "ci/pipeline/tasks.h"
#include "reports/style.h"

namespace assay::reports {

/// "seed", a tab and the seed; then a line for each task, with tabs between its fields and `-` for
/// an empty one. docs/pipelines.md lists them.
std::string tasks_text(const std::vector<ci::Task>& tasks, const std::string& seed);
std::string tasks_json(const std::vector<ci::Task>& tasks, const std::string& seed);

std::string export_json(const ci::Run& run, const std::string& file);

/// `status` is "written", "current" or "stale". `text` is given in place of a file.
std::string jenkinsfile_json(const std::string& file, const std::string& status,
                             const std::string& text);

/// What a foreign bundle brings, for a person to read before trusting it. Empty if nothing.
std::string foreign_text(const ci::ForeignTerms& terms, bool is_trusted, const Style& style);

}  // namespace assay::reports
