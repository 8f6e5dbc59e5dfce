// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "backends/size_guard.h"
#include "dispatch/kernel_set.h"

namespace oprt::cudnn {

inline bool takes(const Call& call) {
  return call.is_float32() && fits_32_bits(call);
}

std::vector<Kernel> convolution_kernels();
std::vector<Kernel> layer_kernels();
std::vector<Kernel> batch_norm_kernels();
std::vector<Kernel> rnn_kernels();

}  // namespace oprt::cudnn
