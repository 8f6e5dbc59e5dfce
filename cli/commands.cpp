// SPDX-License-Identifier: Apache-2.0
#include "cli/commands.h"

namespace assay::cli {

void add_commands(CommandLine& program) {
  for (const auto add :
       {add_init,     add_matrix, add_run,      add_show,      add_report,    add_triage,
        add_repro,    add_flaky,  add_isolate,  add_bisect,    add_compare,   add_diagnose,
        add_export,   add_merge,  add_pipeline, add_backports, add_candidate, add_verify,
        add_validate, add_vote,   add_clean})
    add(program);
}

}  // namespace assay::cli
