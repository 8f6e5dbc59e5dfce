// SPDX-License-Identifier: Apache-2.0
#include "oprt/shape.h"

#include <algorithm>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {

Shape::Shape(std::initializer_list<std::int64_t> lengths)
    : Shape(std::span(lengths.begin(), lengths.size())) {}

Shape::Shape(std::span<const std::int64_t> lengths) : rank_(lengths.size()) {
  if (rank_ > max_rank)
    throw Error(concat("shape ", lengths, " has more than ", max_rank, " axes"));
  // Zeros are left out of this product, so that the product of any of the axes is safe to take.
  std::int64_t product = 1;
  for (const std::int64_t length : lengths) {
    if (length < 0) throw Error(concat("shape ", lengths, " has a negative length"));
    if (__builtin_mul_overflow(product, std::max<std::int64_t>(length, 1), &product)) {
      throw Error(concat("the size of shape ", lengths, " overflows 64 bits"));
    }
    elements_ *= length;
  }
  std::ranges::copy(lengths, lengths_.begin());
}

std::int64_t Shape::operator[](std::size_t axis) const {
  if (axis >= rank_) throw Error(concat("shape ", *this, " has no axis ", axis));
  return lengths_[axis];
}

std::string to_string(const Shape& shape) {
  return to_text(std::span(shape.begin(), shape.end()));
}

}  // namespace oprt
