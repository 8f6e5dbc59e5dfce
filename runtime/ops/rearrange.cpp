// SPDX-License-Identifier: Apache-2.0
#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/image.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "ops/checks.h"
#include "ops/strided_copy.h"

// The operators that are one StridedCopy.

namespace oprt {
namespace {

/// The positions along one axis that a Range picks.
struct Selection {
  Index first;
  Index count;
  Index step;
};

Selection select(const Range& range, Index length) {
  if (range.step == 0) throw Error(concat("the step on axis ", range.axis, " is 0"));
  const Index low = range.step > 0 ? 0 : -1;
  const auto place = [&](Index at) {
    return std::clamp(at < 0 ? at + length : at, low, low + length);
  };
  const Index first = place(range.begin);
  const Index distance = place(range.end) - first;
  const Index direction = range.step > 0 ? 1 : -1;
  if (distance * direction <= 0) return {0, 0, 1};
  const Index count = (distance - direction) / range.step + 1;
  return {first, count, count == 1 ? 1 : range.step};  // A step that is never taken may be huge.
}

/// Reads `x` as if it had the shape `view`, with the axes in `order`, into `result`.
Tensor permute(const Tensor& x, const Shape& view, const Axes& order, const Shape& result) {
  const auto steps = ops::row_major_steps(view);
  ops::Strides strides;
  for (const Index axis : order) {
    const std::size_t from = ops::resolve_axis(view, axis);
    strides.push(view[from], steps[from]);
  }
  return ops::strided_copy(x, result, strides);
}

void require_images(const Shape& shape, Index factor) {
  if (shape.rank() != 4) throw Error(concat("the input is ", shape, ", but must be (N, C, H, W)"));
  ops::require_at_least("factor", factor, 1);
}

Index divide_exactly(std::string_view name, Index length, Index divisor) {
  if (length % divisor == 0) return length / divisor;
  throw Error(concat(name, " is ", length, ", but must be a multiple of ", divisor));
}

}  // namespace

Tensor transpose(const Tensor& x, const Axes& order) {
  return compose("transpose", {x}, [&] {
    const Shape& shape = x.shape();
    Axes axes = order;
    if (axes.empty()) {
      for (auto axis = static_cast<Index>(shape.rank()); axis-- > 0;) axes.push_back(axis);
    }
    ops::require_one_per_axis("the order", axes, shape);
    ops::resolve_axes(shape.rank(), axes);
    std::vector<Index> lengths = axes;
    for (Index& axis : lengths) axis = shape[ops::resolve_axis(shape, axis)];
    return permute(x, shape, axes, Shape(lengths));
  });
}

Tensor broadcast_to(const Tensor& x, const Shape& shape) {
  return compose("broadcast_to", {x}, [&] {
    if (ops::broadcast_shapes(x.shape(), shape) != shape) {
      throw Error(concat("shape ", x.shape(), " does not broadcast to ", shape));
    }
    return ops::strided_copy(x, shape, ops::broadcast_strides(x.shape(), shape));
  });
}

Tensor tile(const Tensor& x, const std::vector<std::int64_t>& repeats) {
  return compose("tile", {x}, [&] {
    ops::require_one_per_axis("repeats", repeats, x.shape());
    std::vector<Index> lengths(repeats.size());
    for (std::size_t axis = 0; axis < repeats.size(); ++axis) {
      ops::require_at_least("a repeat", repeats[axis], 0);
      lengths[axis] = ops::checked_product(repeats[axis], x.shape()[axis]);
    }
    const Shape shape(lengths);
    const auto steps = ops::row_major_steps(x.shape());
    ops::Strides strides;
    for (std::size_t axis = 0; axis < repeats.size() && shape.elements() > 0; ++axis) {
      strides.push(repeats[axis], 0);
      strides.push(x.shape()[axis], steps[axis]);
    }
    return ops::strided_copy(x, shape, strides);
  });
}

Tensor slice(const Tensor& x, const std::vector<Range>& ranges) {
  return compose("slice", {x}, [&] {
    const Shape& shape = x.shape();
    std::vector<Range> by_axis(shape.rank());
    Axes named;
    for (const Range& range : ranges) {
      by_axis[ops::resolve_axis(shape, range.axis)] = range;
      named.push_back(range.axis);
    }
    ops::resolve_axes(shape.rank(), named);
    const auto steps = ops::row_major_steps(shape);
    std::vector<Index> lengths(shape.rank());
    ops::Strides strides;
    for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
      const Selection selection = select(by_axis[axis], shape[axis]);
      lengths[axis] = selection.count;
      strides.start += selection.first * steps[axis];
      strides.push(selection.count, selection.step * steps[axis]);
    }
    return ops::strided_copy(x, Shape(lengths), strides);
  });
}

Tensor flip(const Tensor& x, const Axes& axes) {
  std::vector<Range> ranges;
  ranges.reserve(axes.size());
  for (const Index axis : axes) ranges.push_back({axis, -1, INT64_MIN, -1});
  return compose("flip", {x}, [&] { return slice(x, ranges); });
}

Tensor pixel_shuffle(const Tensor& x, std::int64_t factor) {
  return compose("pixel_shuffle", {x}, [&] {
    const Shape& s = x.shape();
    require_images(s, factor);
    const Index channels =
        divide_exactly("the number of channels", s[1], ops::checked_product(factor, factor));
    return permute(
        x, {s[0], channels, factor, factor, s[2], s[3]}, {0, 1, 4, 2, 5, 3},
        {s[0], channels, ops::checked_product(s[2], factor), ops::checked_product(s[3], factor)});
  });
}

Tensor pixel_unshuffle(const Tensor& x, std::int64_t factor) {
  return compose("pixel_unshuffle", {x}, [&] {
    const Shape& s = x.shape();
    require_images(s, factor);
    const Index height = divide_exactly("the height", s[2], factor);
    const Index width = divide_exactly("the width", s[3], factor);
    const Index channels = ops::checked_product(s[1], ops::checked_product(factor, factor));
    return permute(x, {s[0], s[1], height, factor, width, factor}, {0, 1, 3, 5, 2, 4},
                   {s[0], channels, height, width});
  });
}

}  // namespace oprt
