// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/blas.h"
#include "backends/cuda/cudnn/list.h"
#include "backends/cuda/device.h"
#include "backends/cuda/own_kernels.h"
#include "core/text.h"
#include "dispatch/backends.h"

namespace oprt::cuda {
namespace {

const KernelSet* make_kernel_set() {
  // The libraries go first. Ours take what they decline.
  auto [kernels, libraries] = cudnn_part();
  std::ranges::copy(cublas_kernels(), std::back_inserter(kernels));
  std::ranges::copy(own_kernels(), std::back_inserter(kernels));
  const std::string runtime = concat(CUDART_VERSION / 1000, ".", CUDART_VERSION % 1000 / 10);
  libraries.insert(libraries.begin(), {{"cuda", runtime}, {"cublas", cublas_version()}});
  return new KernelSet{.backend = Backend::cuda,
                       .kernels = kernels,
                       .libraries = libraries,
                       .unavailable = why_no_gpu()};
}

}  // namespace
}  // namespace oprt::cuda

const oprt::KernelSet* oprt::cuda_kernels() {
  static const KernelSet* const set = cuda::make_kernel_set();
  return set;
}
