// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <bitset>
#include <vector>

#include "core/portable.h"
#include "oprt/shape.h"

namespace oprt::ops {

using AxisSet = std::bitset<Shape::max_rank>;

/// Throws Error for one that `rank` axes do not include, or that comes twice.
AxisSet resolve_axes(std::size_t rank, const Axes& axes);

/// `shape` with another `length` on `axis`, which counts from the end if it is negative.
Shape with_axis_length(const Shape& shape, Index axis, Index length);

Shape without_axes(const Shape& shape, AxisSet axes);

/// Throws Error unless `values` has one for each axis of `shape`.
void require_one_per_axis(std::string_view name, const std::vector<Index>& values,
                          const Shape& shape);

}  // namespace oprt::ops
