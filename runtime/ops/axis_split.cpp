// SPDX-License-Identifier: Apache-2.0
#include "ops/axis_split.h"

#include "ops/checks.h"

namespace oprt::ops {

AxisSplit split_at(const Shape& shape, Index axis) {
  const std::size_t chosen = resolve_axis(shape, axis);
  AxisSplit split{.outer = 1, .length = shape[chosen], .inner = 1};
  for (std::size_t i = 0; i < chosen; ++i) split.outer *= shape[i];
  for (std::size_t i = chosen + 1; i < shape.rank(); ++i) split.inner *= shape[i];
  return split;
}

}  // namespace oprt::ops
