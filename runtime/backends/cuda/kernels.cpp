// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/blas.h"
#include "backends/cuda/cudnn/list.h"
#include "backends/cuda/device.h"
#include "backends/cuda/launch.h"
#include "backends/cuda/plan.h"
#include "core/text.h"
#include "dispatch/backends.h"

namespace oprt::cuda {
namespace {

template <class Op>
bool run_elements(const Op& op, const Call& call) {
  check(launch(plan(op, call, on_device(call)), stream()), "a kernel launch");
  synchronize();
  return true;
}

template <class Op>
Kernel own_kernel() {
  return kernel<Op, run_elements<Op>>();
}

bool fully_connected(const ops::FullyConnected& op, const Call& call) {
  const Product product = plan(op, call, on_device(call));
  check(launch(product.start, stream()), "a kernel launch");
  multiply(product);
  synchronize();
  return true;
}

const KernelSet* make_kernel_set() {
  // cuDNN goes first. Ours take what it declines, or everything in a build without it.
  auto [kernels, libraries] = cudnn_part();
  kernels.insert(kernels.end(), {
                                    own_kernel<ops::Activation>(),
                                    own_kernel<ops::Add>(),
                                    own_kernel<ops::BatchNorm>(),
                                    own_kernel<ops::Convolution>(),
                                    kernel<ops::FullyConnected, fully_connected>(),
                                    own_kernel<ops::Pooling>(),
                                    own_kernel<ops::Softmax>(),
                                });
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
