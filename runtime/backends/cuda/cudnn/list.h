// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "dispatch/kernel_set.h"

namespace oprt::cuda {

/// What cuDNN adds to the CUDA back end: nothing, in a build without USE_CUDNN.
struct CudnnPart {
  std::vector<Kernel> kernels;
  std::vector<Library> libraries;
};

CudnnPart cudnn_part();

}  // namespace oprt::cuda
