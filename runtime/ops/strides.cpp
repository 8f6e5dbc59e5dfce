// SPDX-License-Identifier: Apache-2.0
#include "ops/strides.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

void Strides::push(Index length, Index step) {
  if (length == 1) return;
  if (rank > 0 && steps[rank - 1] == length * step) {
    lengths[rank - 1] *= length;
    steps[rank - 1] = step;
    return;
  }
  if (rank == std::ssize(lengths)) {
    throw Error(concat("it would step over more than ", lengths.size(), " axes"));
  }
  lengths[rank] = length;
  steps[rank++] = step;
}

Index Strides::count() const {
  Index product = 1;
  for (int axis = 0; axis < rank; ++axis) product *= lengths[axis];
  return product;
}

std::array<Index, Shape::max_rank> row_major_steps(const Shape& shape) {
  std::array<Index, Shape::max_rank> steps{};
  Index step = 1;
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    steps[axis] = step;
    step *= shape[axis];
  }
  return steps;
}

Strides broadcast_strides(const Shape& from, const Shape& to) {
  const auto steps = row_major_steps(from);
  const std::size_t added = to.rank() - from.rank();
  Strides strides;
  for (std::size_t axis = 0; axis < to.rank(); ++axis) {
    const bool repeats = axis < added || from[axis - added] == 1;
    strides.push(to[axis], repeats ? 0 : steps[axis - added]);
  }
  return strides;
}

}  // namespace oprt::ops
