// SPDX-License-Identifier: Apache-2.0
#include "ops/broadcast.h"

#include "core/text.h"
#include "oprt/error.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"

namespace oprt::ops {

Tensor sum_to(const Tensor& x, const Shape& shape) {
  const Shape& whole = x.shape();
  require_broadcasts_to("the shape to sum to", shape, whole);
  const std::size_t added = whole.rank() - shape.rank();
  Axes axes;
  for (std::size_t axis = 0; axis < whole.rank(); ++axis) {
    if (axis < added || shape[axis - added] != whole[axis]) {
      axes.push_back(static_cast<Index>(axis));
    }
  }
  if (axes.empty()) return x;
  const Tensor total = sum(x, {.axes = axes, .keep = added == 0});
  return total.shape() == shape ? total : reshape(total, {shape.begin(), shape.end()});
}

void require_broadcasts_to(std::string_view name, const Shape& from, const Shape& to) {
  if (broadcast_shapes(from, to) == to) return;
  throw Error(concat(name, " is ", from, ", but must broadcast to ", to));
}

}  // namespace oprt::ops
