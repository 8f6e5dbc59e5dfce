// SPDX-License-Identifier: Apache-2.0
#include "core/parallel.h"

void oprt::parallel_for(Index count, Index /*cost*/, FunctionRef<void(Index, Index)> work) {
  if (count > 0) work(0, count);
}
