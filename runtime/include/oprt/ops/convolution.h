// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <vector>

#include "oprt/tensor.h"

// Windows that slide over images (N, C, ...) with one to three spatial axes.

namespace oprt {

/// One value for each spatial axis, such as {height, width}. Empty means the default on every axis.
using PerAxis = std::vector<std::int64_t>;

struct ConvolutionOptions {
  PerAxis stride{};    ///< Default 1.
  PerAxis padding{};   ///< Zeros on both sides. Default 0.
  PerAxis dilation{};  ///< Default 1.
  std::int64_t groups = 1;
  PerAxis padding_end{};  ///< If given, the zeros after each axis, and `padding` is those before.
};

/// Cross-correlates `x` (N, C, ...) with `weight` (filters, C / groups, window...), and adds `bias`
/// (filters) if it is defined.
Tensor convolution(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                   const ConvolutionOptions& options = {});

struct TransposedConvolutionOptions {
  PerAxis stride{};    ///< Default 1.
  PerAxis padding{};   ///< Cut from both sides of the output. Default 0.
  PerAxis dilation{};  ///< Default 1.
  std::int64_t groups = 1;
  PerAxis padding_end{};     ///< If given, what is cut after each axis.
  PerAxis output_padding{};  ///< Added after each axis; less than its stride or its dilation.
};

/// The adjoint of convolution, MXNet's `Deconvolution`. `weight` is (C, filters / groups,
/// window...).
Tensor transposed_convolution(const Tensor& x, const Tensor& weight, const Tensor& bias = {},
                              const TransposedConvolutionOptions& options = {});

enum class PoolingKind { max, average };

struct PoolingOptions {
  PoolingKind kind = PoolingKind::max;
  PerAxis window{};           ///< Required, unless `global`.
  PerAxis stride{};           ///< Default 1.
  PerAxis padding{};          ///< On both sides, and less than the window spans. Default 0.
  bool global = false;        ///< The window is the whole image. Leave every PerAxis empty.
  bool count_padding = true;  ///< Whether an average divides by the padded positions too.
  PerAxis dilation{};         ///< Default 1.
  PerAxis padding_end{};      ///< If given, the padding after each axis.
  /// Keep a last window that does not fit, if it starts before the image ends.
  bool ceil = false;
};

/// Reduces each window of `x`. The first of equal maxima gets the gradient. Besides
/// floating types it takes int8 and uint8, whose averages are rounded.
Tensor pooling(const Tensor& x, const PoolingOptions& options);

struct PatchOptions {
  PerAxis window{};    ///< Required.
  PerAxis stride{};    ///< Default 1.
  PerAxis padding{};   ///< Zeros on both sides. Default 0.
  PerAxis dilation{};  ///< Default 1.
};

/// Every window as a column: (N, C * the window's volume, positions).
Tensor im2col(const Tensor& x, const PatchOptions& options);

/// Adds columns into images of `size`. The adjoint of im2col, not its inverse.
Tensor col2im(const Tensor& columns, const PerAxis& size, const PatchOptions& options);

}  // namespace oprt
