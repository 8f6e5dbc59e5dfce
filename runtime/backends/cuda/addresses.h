// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

namespace oprt::cuda {

/// Where the tensors of a Call are.
struct Addresses {
  std::vector<const float*> inputs;
  float* output;

  /// The third input of convolution or fully_connected, or null.
  const float* bias() const { return inputs.size() > 2 ? inputs[2] : nullptr; }
};

}  // namespace oprt::cuda
