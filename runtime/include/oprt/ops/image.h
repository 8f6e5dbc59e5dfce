// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <vector>

#include "oprt/tensor.h"

namespace oprt {

enum class Interpolation { nearest, linear, cubic };

/// Where output o lies in the input, for a scale s, as in ONNX's Resize.
enum class Coordinates {
  half_pixel,          ///< (o + 0.5) / s - 0.5
  pytorch_half_pixel,  ///< The same, but 0 for an output of length 1.
  align_corners,       ///< The first and last pixels meet.
  asymmetric,          ///< o / s
  shifted_half_pixel,  ///< (o + 0.5) / s
};

enum class NearestRounding { half_down, half_up, floor, ceil };

struct ResizeOptions {
  /// The new lengths of the last axes, such as {height, width}. Give this or `scale`.
  std::vector<std::int64_t> size{};
  std::vector<double> scale{};  ///< Factors for the last axes. Lengths are rounded down.
  Interpolation interpolation = Interpolation::nearest;
  Coordinates coordinates = Coordinates::half_pixel;
  NearestRounding rounding = NearestRounding::half_up;
  float cubic_coefficient = -0.75F;
  bool exclude_outside = false;  ///< Give taps beyond the edge no weight, rather than repeat it.
};

/// An axis whose scale is 1 stays as it is. Shrinking does not filter against aliasing.
Tensor resize(const Tensor& x, const ResizeOptions& options);

/// From (N, C * factor^2, H, W) to (N, C, H * factor, W * factor), in PyTorch's order. Any type.
Tensor pixel_shuffle(const Tensor& x, std::int64_t factor);
/// The inverse of pixel_shuffle.
Tensor pixel_unshuffle(const Tensor& x, std::int64_t factor);

enum class Outside { zeros, border, reflection };

struct GridSampleOptions {
  Interpolation interpolation = Interpolation::linear;
  Outside outside = Outside::zeros;
  bool align_corners = false;  ///< -1 and 1 are the centres of the edge pixels, not their rims.
};

/// Reads `x` (N, C, H, W) at `grid` (N, rows, columns, 2), whose points are (x, y) from -1 to 1.
/// The grid may have another floating type than `x`.
Tensor grid_sample(const Tensor& x, const Tensor& grid, const GridSampleOptions& options = {});

/// Samples `x` (N, C, H, W) at `transform` (N, 6), a 2 by 3 matrix, times each target (x, y, 1).
/// Bilinear, with corners aligned and zeros outside. A target side of 1 lies at -1.
Tensor spatial_transformer(const Tensor& x, const Tensor& transform, std::int64_t height,
                           std::int64_t width);

struct CorrelationOptions {
  std::int64_t window = 1;  ///< Odd. MXNet's `kernel_size`.
  std::int64_t max_displacement = 1;
  std::int64_t stride = 1;               ///< Between output positions: MXNet's `stride1`.
  std::int64_t displacement_stride = 1;  ///< MXNet's `stride2`.
  std::int64_t padding = 0;
  bool multiply = true;  ///< Products, or else absolute differences.
};

/// FlowNet's comparison of patches of `a` with displaced patches of `b`, both (N, C, H, W). There
/// is a channel for each displacement, the horizontal one varying fastest, and it holds the mean.
Tensor correlation(const Tensor& a, const Tensor& b, const CorrelationOptions& options = {});

}  // namespace oprt
