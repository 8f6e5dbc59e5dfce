// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "cli/flags.h"

namespace assay::cli {

/// All of them, in the order of the help.
void add_commands(CommandLine& program);

// Each adds one command, and is defined in the file that has its name.
void add_init(CommandLine& program);
void add_matrix(CommandLine& program);
void add_run(CommandLine& program);
void add_show(CommandLine& program);
void add_report(CommandLine& program);
void add_triage(CommandLine& program);
void add_repro(CommandLine& program);
void add_flaky(CommandLine& program);
void add_isolate(CommandLine& program);
void add_bisect(CommandLine& program);
void add_compare(CommandLine& program);
void add_diagnose(CommandLine& program);
void add_export(CommandLine& program);
void add_merge(CommandLine& program);
void add_pipeline(CommandLine& program);
void add_backports(CommandLine& program);
void add_candidate(CommandLine& program);
void add_verify(CommandLine& program);
void add_validate(CommandLine& program);
void add_vote(CommandLine& program);
void add_clean(CommandLine& program);

}  // namespace assay::cli
