// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oprt/tensor.h"

namespace oprt {

struct FullyConnectedOptions {
  /// Whether the features are all axes after the first, or only the last axis.
  bool flatten = true;
};

/// Multiplies the features of `x` by the transpose of `weight` (hidden, features), and adds `bias`
/// (hidden) if it is defined.
Tensor fully_connected(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                       const FullyConnectedOptions& options = {});

struct MatmulOptions {
  bool transpose_a = false;  ///< Swap its last two axes first.
  bool transpose_b = false;
};

/// The matrix products of the last two axes. The axes before them broadcast. As in NumPy, a vector
/// counts as a row on the left and a column on the right, and that axis is dropped.
Tensor matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options = {});

}  // namespace oprt
