// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <vector>

#include "oprt/tensor.h"

// The operators, with MXNet's semantics and defaults. Each checks its arguments, throws Error if
// they are wrong, and otherwise returns at once while the engine computes the values. Inputs are
// float32. Later versions may add members at the end of an options struct, and enumerators.

namespace oprt {

/// One value for each spatial axis: {height, width}. Empty means the default on every axis.
using PerAxis = std::vector<std::int64_t>;

struct ConvolutionOptions {
  PerAxis stride{};    ///< Default 1.
  PerAxis padding{};   ///< Zeros on both sides. Default 0.
  PerAxis dilation{};  ///< Default 1.
  std::int64_t groups = 1;
};

/// Cross-correlates `x` (N, C, H, W) with `weight` (filters, C / groups, height, width), and adds
/// `bias` (filters) if it is defined.
Tensor convolution(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                   const ConvolutionOptions& options = {});

struct BatchNormOptions {
  float epsilon = 1e-3F;
  std::int64_t axis = 1;  ///< Of the channels. Negative counts from the end.
  bool fix_gamma = true;  ///< Take gamma as 1, whatever it holds.
};

/// gamma * (x - mean) / sqrt(variance + epsilon) + beta, each of the four with a value per channel.
Tensor batch_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta, const Tensor& mean,
                  const Tensor& variance, const BatchNormOptions& options = {});

enum class ActivationKind { relu, sigmoid, tanh };

/// Applies `kind` to each element.
Tensor activation(const Tensor& x, ActivationKind kind);

enum class PoolingKind { max, average };

struct PoolingOptions {
  PoolingKind kind = PoolingKind::max;
  PerAxis window{};           ///< Required, unless `global`.
  PerAxis stride{};           ///< Default 1.
  PerAxis padding{};          ///< On both sides, and less than the window. Default 0.
  bool global = false;        ///< The window is the whole image. Leave the three above empty.
  bool count_padding = true;  ///< Whether an average divides by the padded positions too.
};

/// Reduces each window of `x` (N, C, H, W). A last window that does not fit is dropped.
Tensor pooling(const Tensor& x, const PoolingOptions& options);

struct FullyConnectedOptions {
  /// Whether the features are all axes after the first, or only the last axis.
  bool flatten = true;
};

/// Multiplies the features of `x` by the transpose of `weight` (hidden, features), and adds `bias`
/// (hidden) if it is defined.
Tensor fully_connected(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                       const FullyConnectedOptions& options = {});

/// The sum of two tensors of one shape.
Tensor add(const Tensor& a, const Tensor& b);

struct SoftmaxOptions {
  std::int64_t axis = -1;  ///< Negative counts from the end.
};

/// exp(x) divided by its sum along an axis. Large inputs do not overflow.
Tensor softmax(const Tensor& x, const SoftmaxOptions& options = {});

}  // namespace oprt
