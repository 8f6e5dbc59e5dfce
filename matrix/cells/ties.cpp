// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/ties.h"

#include <algorithm>
#include <numeric>

namespace assay::matrix {

std::vector<std::size_t> group_axes(std::size_t count, const std::vector<Box>& wanted,
                                    const std::vector<Box>& excluded) {
  std::vector<std::size_t> groups(count);
  std::iota(groups.begin(), groups.end(), 0);
  const auto tie = [&](const Box& box, std::size_t to) {
    for (const auto& term : box) {
      const std::size_t a = groups[term.first];
      const std::size_t b = groups[to];
      std::ranges::replace(groups, std::max(a, b), std::min(a, b));
    }
  };
  for (const Box& box : wanted) tie(box, wanted.front().begin()->first);
  for (const Box& box : excluded) tie(box, box.begin()->first);
  return groups;
}

std::vector<std::size_t> order_axes(std::size_t count, const std::vector<Box>& boxes) {
  std::vector<std::vector<std::size_t>> boxes_on(count);
  for (std::size_t box = 0; box < boxes.size(); ++box) {
    for (const auto& term : boxes[box]) boxes_on[term.first].push_back(box);
  }
  std::vector<std::size_t> decided(boxes.size());
  // A box that the axis starts counts against it, and one that it carries on counts for it.
  const auto cost = [&](std::size_t axis) {
    int total = 0;
    for (const std::size_t box : boxes_on[axis]) {
      if (boxes[box].size() > 1) total += decided[box] == 0 ? 2 : -3;
    }
    return total;
  };
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (auto next = order.begin(); next != order.end(); ++next) {
    const auto best = std::ranges::min_element(next, order.end(), {}, cost);
    std::rotate(next, best, best + 1);
    for (const std::size_t box : boxes_on[*next]) ++decided[box];
  }
  return order;
}

}  // namespace assay::matrix
