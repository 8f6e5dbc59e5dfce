// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <vector>

#include "testing/draw.h"

// For stating what an operator gives one element at a time, with none of its own index arithmetic.

namespace oprt::test {

/// A position on each axis.
using Point = std::vector<Index>;

/// Every point of `shape`, in row-major order.
std::vector<Point> points_of(const Shape& shape);

/// The row-major position of `point`. Throws std::out_of_range if it is outside `shape`.
Index position_of(const Shape& shape, const Point& point);

/// A tensor with `value(point)` at each point.
Tensor tabulate(const Shape& shape, const std::function<double(Point)>& value,
                DType dtype = DType::float32);

/// The values of `tensor`, by point.
std::function<double(const Point&)> by_point(const Tensor& tensor);

/// A float32 tensor that holds 0, 1, 2 and so on.
Tensor counting(const Shape& shape);

/// One to four axes, none empty, and often a few thousand elements.
Shape sizeable_shape(const Draw& draw);

/// Each axis of `shape` or not, by chance.
Axes some_axes(const Draw& draw, const Shape& shape);

}  // namespace oprt::test
