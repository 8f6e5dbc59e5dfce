// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/list.h"

#include <cudnn.h>

#include <algorithm>

#include "backends/cuda/cudnn/families.h"
#include "core/text.h"

oprt::cuda::CudnnPart oprt::cuda::cudnn_part() {
  CudnnPart part{{}, {{"cudnn", concat(CUDNN_MAJOR, ".", CUDNN_MINOR, ".", CUDNN_PATCHLEVEL)}}};
  for (const auto family : {cudnn::convolution_kernels, cudnn::layer_kernels,
                            cudnn::batch_norm_kernels, cudnn::rnn_kernels}) {
    std::ranges::copy(family(), std::back_inserter(part.kernels));
  }
  return part;
}
