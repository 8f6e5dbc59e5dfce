// SPDX-License-Identifier: Apache-2.0
#include "ops/axes.h"

#include "core/text.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {

AxisSet resolve_axes(std::size_t rank, const Axes& axes) {
  if (rank > Shape::max_rank) {
    throw Error(concat("it would have ", rank, " axes, but the most is ", Shape::max_rank));
  }
  const auto count = static_cast<Index>(rank);
  AxisSet set;
  for (const Index axis : axes) {
    if (axis < -count || axis >= count) {
      throw Error(concat("there is no axis ", axis, " among ", rank));
    }
    const auto position = static_cast<std::size_t>(axis < 0 ? axis + count : axis);
    if (set[position]) throw Error(concat("axes ", axes, " name axis ", position, " twice"));
    set.set(position);
  }
  return set;
}

Shape with_axis_length(const Shape& shape, Index axis, Index length) {
  std::vector<Index> lengths(shape.begin(), shape.end());
  lengths[resolve_axis(shape, axis)] = length;
  return Shape(lengths);
}

Shape without_axes(const Shape& shape, AxisSet axes) {
  std::vector<Index> lengths;
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (!axes[axis]) lengths.push_back(shape[axis]);
  }
  return Shape(lengths);
}

void require_one_per_axis(std::string_view name, const std::vector<Index>& values,
                          const Shape& shape) {
  if (values.size() == shape.rank()) return;
  throw Error(concat(name, " is ", values, ", but must have a value for each axis of ", shape));
}

}  // namespace oprt::ops
