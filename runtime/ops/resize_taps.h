// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "oprt/ops/image.h"
#include "ops/axis_split.h"

namespace oprt::ops {

struct ResizeTap {
  Index source;
  double weight;
};

/// A sparse matrix that is applied along one axis.
struct ResizePass {
  AxisSplit from;
  std::vector<Index> starts;  ///< For each output, its first tap; and then the end of the last's.
  std::vector<ResizeTap> taps;

  Index length() const { return std::ssize(starts) - 1; }
};

struct ResizePlan {
  std::vector<ResizePass> passes;  ///< One at least. Those that shrink come first.
  Index planes = 1;                ///< The product of the axes before the first that is resized.
  double error = 0;  ///< How far a kernel may be off, for a plane whose values reach 1.
};

/// Throws Error if `options` do not fit `x`.
Shape resized_shape(const Shape& x, const ResizeOptions& options);

/// From `x` to its resized shape, which is not empty; or, for gradients, the transposed way back.
ResizePlan plan_resize(const Shape& x, const ResizeOptions& options, bool transpose);

}  // namespace oprt::ops
