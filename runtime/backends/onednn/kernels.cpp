// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"

const oprt::KernelSet* oprt::onednn_kernels() {
  static const auto* const set = new KernelSet{.backend = Backend::onednn};
  return set;
}
