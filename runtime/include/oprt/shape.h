// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

namespace oprt {

/// The length of each axis of a tensor, outermost first. A Shape is always valid: the constructors
/// throw Error for a negative length, too many axes, or a product that overflows 64 bits.
class Shape {
 public:
  static constexpr std::size_t max_rank = 12;

  Shape() = default;  ///< A scalar: no axes, one element.
  Shape(std::initializer_list<std::int64_t> lengths);
  explicit Shape(std::span<const std::int64_t> lengths);

  std::size_t rank() const { return rank_; }
  std::int64_t elements() const { return elements_; }
  std::int64_t operator[](std::size_t axis) const;  ///< Throws Error if there is no such axis.

  const std::int64_t* begin() const { return lengths_.data(); }
  const std::int64_t* end() const { return lengths_.data() + rank_; }

  bool operator==(const Shape&) const = default;

 private:
  std::array<std::int64_t, max_rank> lengths_{};
  std::size_t rank_ = 0;
  std::int64_t elements_ = 1;
};

/// Positions of axes. A negative one counts from the end.
using Axes = std::vector<std::int64_t>;

/// Such as "(1, 3, 224, 224)".
std::string to_string(const Shape& shape);

}  // namespace oprt
