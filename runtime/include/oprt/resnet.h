// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "oprt/random.h"
#include "oprt/tensor.h"

namespace oprt {

struct ResNetOptions {
  int depth = 18;  ///< 18 or 34.
  std::int64_t classes = 1000;
};

/// ResNet v1 (He et al., 2015), for inference. Copies share their parameters.
class ResNet {
 public:
  /// Draws the parameters from `random`.
  explicit ResNet(Random& random, const ResNetOptions& options = {});

  /// The logits (N, classes) of `images` (N, 3, H, W), for any H and W.
  Tensor operator()(const Tensor& images) const;

  /// Handles to the weights and batch-norm statistics, under torchvision's names, such as
  /// "layer1.0.conv1.weight". Tensor::assign on one changes the network.
  std::map<std::string, Tensor> parameters() const { return parameters_; }

 private:
  ResNetOptions options_;
  std::map<std::string, Tensor> parameters_;
};

}  // namespace oprt
