// SPDX-License-Identifier: Apache-2.0
#include "dispatch/host_run.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {

std::optional<double> HostRun::raised() const {
  return alarm_.raised != 0 ? std::optional(alarm_.value) : std::nullopt;
}

void* HostRun::allocate(Index count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) {
    throw Error(concat("cannot allocate ", count, " values of ", size, " bytes"));
  }
  return scratch_.emplace_back(bytes).get();
}

}  // namespace oprt
