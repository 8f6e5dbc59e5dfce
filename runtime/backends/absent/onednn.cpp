// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"

const oprt::KernelSet* oprt::onednn_kernels() {
  return nullptr;
}
