// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>

#include "oprt/ops/image.h"
#include "ops/cubic.h"

namespace oprt::ops {

/// The pixels along one axis that a coordinate reads.
struct GridTaps {
  int count = 0;
  std::array<Index, 4> pixels{};
  std::array<double, 4> weights{};
  std::array<double, 4> slopes{};  ///< Of the weights, by the grid's coordinate.
};

/// One axis of the image.
struct GridAxis {
  Index length;
  GridSampleOptions options;

  /// Pixels in one unit of the grid.
  OPRT_PORTABLE double scale() const {
    return static_cast<double>(options.align_corners ? length - 1 : length) / 2;
  }

  /// Brings `position` into the image, unless the outside is zeros.
  OPRT_PORTABLE double fold(double position) const {
    if (options.outside == Outside::zeros) return position;
    if (options.outside == Outside::reflection && length > 1) {
      const double mirror = options.align_corners ? 0 : -0.5;
      position = mirror + std::fabs(std::remainder(position - mirror, 4 * scale()));
    }
    return std::fmin(std::fmax(position, 0.0), static_cast<double>(length - 1));
  }

  OPRT_PORTABLE void add_tap(GridTaps& taps, double pixel, double weight, double slope) const {
    if (pixel < 0 || pixel >= static_cast<double>(length)) return;
    taps.pixels[taps.count] = static_cast<Index>(pixel);
    taps.weights[taps.count] = weight;
    taps.slopes[taps.count++] = slope * scale();
  }

  OPRT_PORTABLE GridTaps taps(double coordinate) const {
    constexpr double cubic_coefficient = -0.75;
    constexpr double far = 0x1p50;  // Neighbouring pixels are still distinct doubles here.
    if (std::isnan(coordinate)) return {1, {0}, {coordinate}, {coordinate}};
    const double centre = static_cast<double>(length - 1) / 2;
    const double position = std::fmin(std::fmax(coordinate * scale() + centre, -far), far);
    const double below = std::floor(position);
    const double fraction = position - below;
    GridTaps result;
    if (options.interpolation == Interpolation::nearest) {
      add_tap(result, std::nearbyint(fold(position)), 1, 0);
    } else if (options.interpolation == Interpolation::linear) {
      add_tap(result, fold(below), 1 - fraction, -1);
      add_tap(result, fold(below + 1), fraction, 1);
    } else {
      for (int k = -1; k <= 2; ++k) {
        add_tap(result, fold(below + k), cubic_weight(fraction - k, cubic_coefficient),
                cubic_slope(fraction - k, cubic_coefficient));
      }
    }
    return result;
  }
};

/// The pixels of a plane that one point of the grid reads.
struct GridPatch {
  GridTaps across;
  GridTaps down;
  Index width;

  /// Calls `visit(pixel, weight, its slope across, its slope down)`.
  template <class Visit>
  OPRT_PORTABLE void for_each(const Visit& visit) const {
    for (int v = 0; v < down.count; ++v) {
      for (int u = 0; u < across.count; ++u) {
        visit(down.pixels[v] * width + across.pixels[u], down.weights[v] * across.weights[u],
              down.weights[v] * across.slopes[u], down.slopes[v] * across.weights[u]);
      }
    }
  }
};

struct GridGeometry {
  Index batch;
  Index channels;
  Index points;  ///< In the grid of one sample.
  GridAxis across;
  GridAxis down;

  OPRT_PORTABLE Index pixels() const { return across.length * down.length; }

  OPRT_PORTABLE GridPatch patch(double x, double y) const {
    return {across.taps(x), down.taps(y), across.length};
  }
};

}  // namespace oprt::ops
