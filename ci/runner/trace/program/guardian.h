// SPDX-License-Identifier: Apache-2.0
#pragma once

namespace assay::ci::trace {

/// Calls `serve` in a child process, and kills everything below this process once that child ends
/// or stdin is hung up. So nothing is left even if a program kills its parent, or if assay dies
/// while the child is busy. Returns in both processes. All signals must be blocked.
void run_guarded(void (*serve)());

}  // namespace assay::ci::trace
