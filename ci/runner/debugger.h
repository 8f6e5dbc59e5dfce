// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Throws WorkError if gdb is not on the PATH of `environment`.
void require_gdb(const Environment& environment);

/// Runs `test` in the slot of `launch`, and gives the command of the process that crashes, which
/// may be a script's child. gdb's own way of following children deadlocks now and then.
Command crashing_command(const Launch& launch, Command test);

/// gdb on `test`, with a session that runs it to a crash, a sanitizer's report, a failed check or
/// an exception that its framework would catch.
Command debugging_session(Command test, const fs::path& script);

/// Runs `test` in gdb, and gives `seen` the variables of the project's frames where it stopped, or
/// a note on why there are none.
void add_locals(Observation& seen, const Launch& launch, Command test);

}  // namespace assay::ci
