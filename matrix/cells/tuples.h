// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "matrix/cells/space.h"

namespace assay::matrix {

/// Numbers the tuples of a matrix: every choice of `strength` axes, with a value for each.
class Tuples {
 public:
  /// A choice of axes. Its tuples have the numbers from `first` on, `count` of them.
  struct Combination {
    std::array<std::uint32_t, 3> axes{};     ///< For pairs, the last repeats the second,
    std::array<std::uint32_t, 3> strides{};  ///< with a stride of 0.
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    bool is_set_in(const Row& row) const {
      return row[axes[0]] != unset && row[axes[1]] != unset && row[axes[2]] != unset;
    }
    std::size_t tuple_in(const Row& row) const {
      return first + row[axes[0]] * strides[0] + row[axes[1]] * strides[1] +
             row[axes[2]] * strides[2];
    }
    /// How far a tuple's number moves with the value on `axis`, which is one of `axes`.
    std::size_t stride_of(std::size_t axis) const {
      if (axis == axes[0]) return strides[0];
      return axis == axes[1] ? strides[1] : strides[2];
    }
  };

  /// `strength` is 2 or 3. Check `count_for` first.
  Tuples(const std::vector<std::size_t>& sizes, std::size_t strength);
  static std::uint64_t count_for(const std::vector<std::size_t>& sizes, std::size_t strength);

  std::size_t count() const { return count_; }
  const std::vector<Combination>& combinations() const { return combinations_; }
  const std::vector<Combination>& combinations_with(std::size_t axis) const {
    return by_axis_[axis];
  }

  /// Writes the tuple's values into `row`, and gives its combination.
  const Combination& write(std::size_t tuple, Row& row) const;
  /// For each tuple, whether a row of `space` has it.
  std::vector<bool> possible_in(const Space& space) const;
  /// For each tuple, whether one of `rows` has it.
  std::vector<bool> present_in(const std::vector<Row>& rows) const;

 private:
  void add(const std::vector<std::size_t>& axes);

  std::vector<std::size_t> sizes_;
  std::vector<Combination> combinations_;
  std::vector<std::vector<Combination>> by_axis_;
  std::size_t count_ = 0;
};

}  // namespace assay::matrix
