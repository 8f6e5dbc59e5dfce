// SPDX-License-Identifier: Apache-2.0
#include "dispatch/backends.h"

namespace oprt {

const KernelSet* find_kernels(Backend backend) {
  switch (backend) {
    case Backend::reference:
      return reference_kernels();
    case Backend::onednn:
      return onednn_kernels();
    case Backend::cuda:
      return cuda_kernels();
  }
  return nullptr;
}

std::string why_unavailable(Backend backend) {
  if (const KernelSet* kernels = find_kernels(backend)) return kernels->unavailable;
  return backend == Backend::cuda ? "oprt was built without USE_CUDA"
                                  : "oprt was built without USE_ONEDNN";
}

Backend fastest_cpu_backend() {
  return onednn_kernels() ? Backend::onednn : Backend::reference;
}

}  // namespace oprt
