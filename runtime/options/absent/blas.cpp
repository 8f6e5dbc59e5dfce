// SPDX-License-Identifier: Apache-2.0
#include "backends/native/kernels.h"
#include "dispatch/backends.h"

const oprt::KernelSet* oprt::reference_kernels() {
  static const auto* const set = new KernelSet{Backend::reference, native::with_native_kernels()};
  return set;
}
