// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "backends/native/stretches.h"
#include "core/memory.h"
#include "ops/convolution.h"
#include "options/blas/gemm.h"

namespace oprt::blas {

using native::Tile;

/// The output positions of one image, cut so that the Columns of a tile stay in the cache.
class Tiling {
 public:
  explicit Tiling(const ops::ConvolutionGeometry& g);

  Index width() const { return width_; }
  Index count() const { return (area_ + width_ - 1) / width_; }
  Tile operator[](Index number) const;

 private:
  Index area_;
  Index width_;
};

/// One thread's im2col matrix, for one group and tile at a time: a row for each channel and tap,
/// and a column for each position.
class Columns {
 public:
  /// `g` must outlive it.
  explicit Columns(const ops::ConvolutionGeometry& g);

  /// The windows of `image`, which starts at the group's first channel. Valid until the next call.
  Factor gather(const float* image, const Tile& tile);

  /// Where to put what scatter() adds.
  Result space(const Tile& tile) { return {values_.get<float>(), tile.count}; }
  void scatter(float* image, const Tile& tile) const;

 private:
  const ops::ConvolutionGeometry* g_;
  Block values_;
};

}  // namespace oprt::blas
