// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"

const oprt::KernelSet* oprt::cuda_kernels() {
  return nullptr;
}
