// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/verdict.h"
#include "ci/store/state_dir.h"
#include "cli/options.h"

namespace assay::cli {

int exit_code_of(ci::Verdict verdict);
int exit_code_of(const ci::Run& run);

/// Prints the run's summary and where its reports are, or its JSON. Gives its exit code.
int print_verdict(const ci::Run& run, const Options& options, const ci::StateDir& state);

}  // namespace assay::cli
