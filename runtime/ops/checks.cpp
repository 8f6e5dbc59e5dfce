// SPDX-License-Identifier: Apache-2.0
#include "ops/checks.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

DType require_one_type(const Types& inputs) {
  const DType first = inputs.front().dtype;
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    if (inputs[i].dtype == first) continue;
    throw Error(concat("input ", i + 1, " is ", inputs[i].dtype, ", but must be ", first,
                       " like the first"));
  }
  return first;
}

DType require_floating(const Types& inputs) {
  if (const DType first = inputs.front().dtype; !is_floating(first)) {
    throw Error(concat("input 1 is ", first, ", but must be float32, float64 or float16"));
  }
  return require_one_type(inputs);
}

void require_numeric(std::string_view name, DType dtype) {
  if (dtype == DType::boolean) throw Error(concat(name, " is boolean, but must hold numbers"));
}

void require_shape(std::string_view name, const Shape& actual, const Shape& expected) {
  if (actual != expected) throw Error(concat(name, " is ", actual, ", but must be ", expected));
}

void require_at_least(std::string_view name, Index value, Index least) {
  if (value < least) throw Error(concat(name, " is ", value, ", but must be at least ", least));
}

void require_not_negative(std::string_view name, float value) {
  if (std::isfinite(value) && value >= 0) return;
  throw Error(concat(name, " is ", value, ", but must be finite and not negative"));
}

std::size_t resolve_axis(const Shape& shape, Index axis) {
  const auto rank = static_cast<Index>(shape.rank());
  if (axis < -rank || axis >= rank) throw Error(concat("shape ", shape, " has no axis ", axis));
  return static_cast<std::size_t>(axis < 0 ? axis + rank : axis);
}

Index checked_product(Index a, Index b) {
  Index result = 0;
  if (!__builtin_mul_overflow(a, b, &result)) return result;
  throw Error(concat("a size of ", a, " times ", b, " overflows 64 bits"));
}

Index checked_sum(Index a, Index b) {
  Index result = 0;
  if (!__builtin_add_overflow(a, b, &result)) return result;
  throw Error(concat("a size of ", a, " plus ", b, " overflows 64 bits"));
}

Shape broadcast_shapes(const Shape& a, const Shape& b) {
  if (a == b) return a;
  const std::size_t rank = std::max(a.rank(), b.rank());
  std::array<Index, Shape::max_rank> lengths{};
  for (std::size_t back = 1; back <= rank; ++back) {
    const Index of_a = back <= a.rank() ? a[a.rank() - back] : 1;
    const Index of_b = back <= b.rank() ? b[b.rank() - back] : 1;
    if (of_a != of_b && of_a != 1 && of_b != 1) {
      throw Error(concat("shapes ", a, " and ", b, " do not broadcast together"));
    }
    lengths[rank - back] = of_a == 1 ? of_b : of_a;
  }
  return Shape(std::span(lengths).first(rank));
}

}  // namespace oprt::ops
