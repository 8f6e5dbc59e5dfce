// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "dispatch/operator.h"

// Rules that many operators share. Each throws Error with the values that break it.

namespace oprt::ops {

/// The type that all `inputs` have.
DType require_one_type(const Types& inputs);

/// The floating type that all `inputs` have.
DType require_floating(const Types& inputs);

/// Any type but boolean.
void require_numeric(std::string_view name, DType dtype);

void require_shape(std::string_view name, const Shape& actual, const Shape& expected);
void require_at_least(std::string_view name, Index value, Index least);

/// Not negative, and finite.
void require_not_negative(std::string_view name, float value);

/// The position of `axis`, which counts from the end if it is negative.
std::size_t resolve_axis(const Shape& shape, Index axis);

/// For sizes that come from attributes, and so may overflow.
Index checked_product(Index a, Index b);
Index checked_sum(Index a, Index b);

/// The shape that both broadcast to, as in NumPy.
Shape broadcast_shapes(const Shape& a, const Shape& b);

}  // namespace oprt::ops
