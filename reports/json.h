// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "ci/investigate/repro.h"
#include "ci/record/run.h"
#include "support/errors.h"
#include "support/files.h"

// The documents of `--json` and report.json. docs/json.md lists their keys.
namespace assay::reports {

void write_run_json(const ci::Run& run, const Write& write);

/// As a run, with only this failure, its group and its result.
std::string failure_json(const ci::Failure& failure, const ci::Run& run);

/// The reproducing run, with what it found.
std::string repro_json(const ci::Reproduction& reproduction);

std::string cells_json(const std::vector<matrix::Cell>& cells);

std::string error_json(const Problem& problem);

/// A report in another format, for a caller that asked for JSON.
std::string wrapped_json(const std::string& format, const std::string& text);

/// Says where a report that is a folder was written.
std::string folder_json(const std::string& format, const std::string& path);

}  // namespace assay::reports
