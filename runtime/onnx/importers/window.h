// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "onnx/node.h"

namespace oprt::onnx {

constexpr std::string_view convolution_attributes =
    "auto_pad dilations group kernel_shape pads strides";

/// A convolution with the attributes of `node`.
Tensor convolve(const Node& node, const Tensor& x, const Tensor& weight, const Tensor& bias);

}  // namespace oprt::onnx
