// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/function_ref.h"
#include "core/portable.h"

namespace oprt {

/// Calls `work(begin, end)` on ranges that together cover 0 to `count`: on several threads with
/// USE_OPENMP, if the work is worth it. `cost` is roughly the operations for one index.
void parallel_for(Index count, Index cost, FunctionRef<void(Index, Index)> work);

}  // namespace oprt
