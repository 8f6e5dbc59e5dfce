// SPDX-License-Identifier: Apache-2.0
#include "core/parallel.h"
#include "options/options.h"

void oprt::parallel_for(Index count, Index /*cost*/, FunctionRef<void(Index, Index)> work) {
  if (count > 0) work(0, count);
}

std::string oprt::openmp_version() {
  return "";
}
