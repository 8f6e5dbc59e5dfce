// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/list.h"

oprt::cuda::CudnnPart oprt::cuda::cudnn_part() {
  return {};
}
