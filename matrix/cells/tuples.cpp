// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/tuples.h"

#include <algorithm>
#include <iterator>

namespace assay::matrix {

Tuples::Tuples(const std::vector<std::size_t>& sizes, std::size_t strength)
    : sizes_(sizes), by_axis_(sizes.size()) {
  for (std::size_t a = 0; a < sizes.size(); ++a) {
    for (std::size_t b = a + 1; b < sizes.size(); ++b) {
      if (strength == 2) add({a, b});
      for (std::size_t c = b + 1; strength == 3 && c < sizes.size(); ++c) add({a, b, c});
    }
  }
}

void Tuples::add(const std::vector<std::size_t>& axes) {
  Combination combination{.first = static_cast<std::uint32_t>(count_), .count = 1};
  combination.axes.fill(static_cast<std::uint32_t>(axes.back()));
  for (std::size_t i = 0; i < axes.size(); ++i) {
    combination.axes.at(i) = static_cast<std::uint32_t>(axes[i]);
    combination.strides.at(i) = combination.count;
    combination.count *= static_cast<std::uint32_t>(sizes_[axes[i]]);
  }
  count_ += combination.count;
  combinations_.push_back(combination);
  for (const std::size_t axis : axes) by_axis_[axis].push_back(combination);
}

std::uint64_t Tuples::count_for(const std::vector<std::size_t>& sizes, std::size_t strength) {
  // counts[k] is the number of tuples of k values among the axes seen so far.
  std::vector<std::uint64_t> counts = {1, 0, 0, 0};
  for (const std::size_t size : sizes) {
    for (std::size_t k = strength; k > 0; --k) counts[k] += counts[k - 1] * size;
  }
  return counts[strength];
}

const Tuples::Combination& Tuples::write(std::size_t tuple, Row& row) const {
  const Combination& combination =
      *std::prev(std::ranges::upper_bound(combinations_, tuple, {}, &Combination::first));
  for (const std::size_t axis : combination.axes) {
    row[axis] = (tuple - combination.first) / combination.stride_of(axis) % sizes_[axis];
  }
  return combination;
}

std::vector<bool> Tuples::possible_in(const Space& space) const {
  std::vector<bool> possible(count_);
  Row row(sizes_.size(), unset);
  for (std::size_t tuple = 0; tuple < count_; ++tuple) {
    const auto& axes = write(tuple, row).axes;
    possible[tuple] =
        std::ranges::all_of(axes, [&](std::size_t axis) { return space.allows(row, axis); });
    for (const std::size_t axis : axes) row[axis] = unset;
  }
  return possible;
}

std::vector<bool> Tuples::present_in(const std::vector<Row>& rows) const {
  std::vector<bool> present(count_);
  for (const Row& row : rows) {
    for (const Combination& combination : combinations_) {
      if (combination.is_set_in(row)) present[combination.tuple_in(row)] = true;
    }
  }
  return present;
}

}  // namespace assay::matrix
