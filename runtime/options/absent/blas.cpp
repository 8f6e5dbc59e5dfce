// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"

const oprt::KernelSet* oprt::reference_kernels() {
  static const auto* const set = new KernelSet{.backend = Backend::reference};
  return set;
}
