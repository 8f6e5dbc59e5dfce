// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/elements.h"
#include "backends/cuda/launch.h"

namespace oprt::cuda {
namespace {

template <class Element>
__global__ void for_each_index(const Element element) {
  const std::int64_t step = static_cast<std::int64_t>(gridDim.x) * blockDim.x;
  const std::int64_t first = static_cast<std::int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  for (std::int64_t index = first; index < element.count; index += step) element(index);
}

}  // namespace

template <class Element>
cudaError_t launch(const Element& element, cudaStream_t stream) {
  constexpr unsigned threads = 256;
  constexpr std::int64_t most_blocks = 65535;
  const std::int64_t needed = (element.count + threads - 1) / threads;
  const auto blocks = static_cast<unsigned>(needed < most_blocks ? needed : most_blocks);
  for_each_index<<<blocks, threads, 0, stream>>>(element);
  return cudaGetLastError();
}

template cudaError_t launch(const ActivationElement&, cudaStream_t);
template cudaError_t launch(const AddElement&, cudaStream_t);
template cudaError_t launch(const BatchNormElement&, cudaStream_t);
template cudaError_t launch(const BiasElement&, cudaStream_t);
template cudaError_t launch(const ConvolutionElement&, cudaStream_t);
template cudaError_t launch(const PoolingElement&, cudaStream_t);
template cudaError_t launch(const SoftmaxElement&, cudaStream_t);

}  // namespace oprt::cuda
