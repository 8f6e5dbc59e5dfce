// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "support/files.h"

namespace assay::ci::trace {

/// What is wrong with a file that `execve` refused with `error`, and what to do. The kernel's own
/// words mislead: it says "No such file" of a script whose interpreter is missing. Empty if the
/// file gives no clue.
std::string start_advice(const fs::path& file, int error);

}  // namespace assay::ci::trace
