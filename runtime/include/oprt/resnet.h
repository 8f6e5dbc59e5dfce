// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <filesystem>

#include "oprt/nn/module.h"
#include "oprt/random.h"
#include "oprt/tensor.h"

namespace oprt {

struct ResNetOptions {
  int depth = 18;  ///< 18, 34, 50, 101 or 152.
  std::int64_t classes = 1000;
};

/// ResNet (He et al., 2015) as in torchvision and timm, whose bottlenecks stride in their 3 by 3
/// convolution, and with their names for the parameters. Copies share the parameters.
class ResNet : public nn::Module {
 public:
  /// Draws the parameters from `random`.
  explicit ResNet(Random& random, const ResNetOptions& options = {});

  /// Reads a safetensors file, whose names and shapes give the depth and the classes. Throws Error
  /// if they are not those of a ResNet.
  static ResNet load(const std::filesystem::path& file);

  const ResNetOptions& options() const { return options_; }

  /// The logits (N, classes) of `images` (N, 3, H, W), for any H and W.
  Tensor operator()(const Tensor& images) const;

 private:
  ResNetOptions options_;
};

}  // namespace oprt
