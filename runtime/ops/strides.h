// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>

#include "core/portable.h"
#include "oprt/shape.h"

namespace oprt::ops {

/// From the row-major positions of one array to positions in another: a broadcast, a transpose, a
/// slice, or any mix of them.
struct Strides {
  Index start = 0;
  int rank = 0;  ///< Axes that step as one are merged, and those of length 1 are dropped.
  std::array<Index, Shape::max_rank> lengths{};
  std::array<Index, Shape::max_rank> steps{};

  /// Adds an axis inside those so far.
  void push(Index length, Index step);

  Index count() const;

  /// Whether each position maps to itself.
  bool is_identity() const { return start == 0 && (rank == 0 || (rank == 1 && steps[0] == 1)); }

  OPRT_PORTABLE Index operator()(Index position) const {
    Index result = start;
    for (int axis = rank - 1; axis > 0; --axis) {
      result += position % lengths[axis] * steps[axis];
      position /= lengths[axis];
    }
    return result + position * steps[0];
  }
};

/// The distance between neighbours along each axis of a row-major array.
std::array<Index, Shape::max_rank> row_major_steps(const Shape& shape);

/// From positions in `to` to those in `from`, which must broadcast to it.
Strides broadcast_strides(const Shape& from, const Shape& to);

}  // namespace oprt::ops
