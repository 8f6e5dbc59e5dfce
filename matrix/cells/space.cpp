// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/space.h"

#include <algorithm>
#include <utility>

#include "matrix/cells/ties.h"

namespace assay::matrix {
namespace {

// Whether boxes leave a row is NP-complete, so some input must be refused.
constexpr std::size_t most_nodes = 50'000;
constexpr std::size_t most_steps = 10'000'000;

constexpr std::size_t end_node = 0;

std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

bool has_empty(const std::vector<Box>& boxes) {
  return std::ranges::any_of(boxes, &Box::empty);
}

}  // namespace

class Space::Builder {
 public:
  /// The boxes that the values chosen so far have not ruled out. Paths that agree in this go on
  /// alike, and so share a node.
  struct State {
    std::size_t axis = 0;
    std::vector<const Box*> wanted;  ///< Empty once one of them is met.
    std::vector<const Box*> excluded;
    auto operator<=>(const State&) const = default;
  };

  Builder(Space& space, const std::vector<Box>& wanted, const std::vector<Box>& excluded)
      : space_(space), wanted_(wanted), excluded_(excluded), rank_(space.order_.size()) {
    for (std::size_t i = 0; i < rank_.size(); ++i) rank_[space.order_[i]] = i;
  }

  bool gave_up() const { return steps_ > most_steps || known_.size() > most_nodes; }

  /// The root of a group's diagram, or unset if it has no path.
  std::size_t build_group(std::size_t group) {
    const auto in_group = [&](const std::vector<Box>& boxes) {
      std::vector<const Box*> found;
      for (const Box& box : boxes) {
        if (space_.group_of_[box.begin()->first] == group) found.push_back(&box);
      }
      return found;
    };
    return build({.axis = first_axis(group, 0),
                  .wanted = in_group(wanted_),
                  .excluded = in_group(excluded_)});
  }

 private:
  /// The node for `state`, or unset if no row goes through it.
  std::size_t build(const State& state) {
    if (state.axis == unset) return end_node;
    if (gave_up()) return unset;
    if (const auto found = known_.find(state); found != known_.end()) return found->second;

    Node node{.axis = state.axis};
    for (std::size_t value = 0; value < space_.sizes_[state.axis]; ++value) {
      const auto after = choose(state, value);
      const std::size_t next = after ? build(*after) : unset;
      node.next.push_back(next);
      if (next != unset) node.count = saturating_add(node.count, space_.nodes_[next].count);
    }
    if (node.count == 0) return known_[state] = unset;
    space_.nodes_.push_back(std::move(node));
    return known_[state] = space_.nodes_.size() - 1;
  }

  std::optional<State> choose(const State& state, std::size_t value) {
    steps_ += 1 + state.wanted.size() + state.excluded.size();
    // Keeps the boxes that the value fits. True if it completes one.
    const auto narrow = [&](const std::vector<const Box*>& boxes, std::vector<const Box*>& kept) {
      for (const Box* box : boxes) {
        const auto term = box->find(state.axis);
        if (term != box->end() && !term->second[value]) continue;
        if (term != box->end() && is_last(state.axis, *box)) return true;
        kept.push_back(box);
      }
      return false;
    };
    State after{.axis = first_axis(space_.group_of_[state.axis], rank_[state.axis] + 1)};
    if (narrow(state.excluded, after.excluded)) return std::nullopt;
    if (narrow(state.wanted, after.wanted)) {
      after.wanted.clear();
    } else if (after.wanted.empty() && !state.wanted.empty()) {
      return std::nullopt;
    }
    return after;
  }

  bool is_last(std::size_t axis, const Box& box) const {
    return std::ranges::all_of(box,
                               [&](const auto& term) { return rank_[term.first] <= rank_[axis]; });
  }

  /// The group's first axis from `rank` on, or unset.
  std::size_t first_axis(std::size_t group, std::size_t rank) const {
    for (; rank < rank_.size(); ++rank) {
      if (space_.group_of_[space_.order_[rank]] == group) return space_.order_[rank];
    }
    return unset;
  }

  Space& space_;
  const std::vector<Box>& wanted_;
  const std::vector<Box>& excluded_;
  std::vector<std::size_t> rank_;  ///< For each axis, its position in the order.
  std::map<State, std::size_t> known_;
  std::size_t steps_ = 0;
};

std::optional<Space> Space::make(const std::vector<std::size_t>& sizes,
                                 const std::vector<Box>& wanted, const std::vector<Box>& excluded) {
  Space space;
  space.sizes_ = sizes;
  if (wanted.empty() || has_empty(excluded)) return space;

  // One wanted box is the same as excluding, on each of its axes, the values that it lacks.
  std::vector<Box> ruled_out = excluded;
  if (wanted.size() == 1) {
    for (auto [axis, values] : wanted.front()) {
      values.flip();
      ruled_out.push_back({{axis, values}});
    }
  }
  const auto alternatives = wanted.size() == 1 || has_empty(wanted) ? std::vector<Box>() : wanted;

  space.group_of_ = group_axes(sizes.size(), alternatives, ruled_out);
  std::vector<Box> boxes = ruled_out;
  boxes.insert(boxes.end(), alternatives.begin(), alternatives.end());
  space.order_ = order_axes(sizes.size(), boxes);
  space.roots_.assign(sizes.size(), unset);
  space.nodes_.push_back({.count = 1});
  space.count_ = 1;
  Builder builder(space, alternatives, ruled_out);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (space.group_of_[axis] != axis) continue;
    const std::size_t root = builder.build_group(axis);
    space.roots_[axis] = root;
    space.count_ = root == unset ? 0 : saturating_multiply(space.count_, space.nodes_[root].count);
  }
  if (builder.gave_up()) return std::nullopt;
  return space;
}

bool Space::allows(const Row& row, std::size_t axis) const {
  std::uint64_t work = 0;
  return allows(row, axis, work);
}

bool Space::allows(const Row& row, std::size_t axis, std::uint64_t& work) const {
  std::vector<bool> tried;
  return count_ > 0 && has_path(roots_[group_of_[axis]], row, tried, work);
}

bool Space::has_path(std::size_t node, const Row& row, std::vector<bool>& tried,
                     std::uint64_t& work) const {
  while (node != unset && node != end_node && row[nodes_[node].axis] != unset) {
    node = nodes_[node].next[row[nodes_[node].axis]];
    ++work;
  }
  if (node == unset || node == end_node) return node == end_node;
  tried.resize(nodes_.size());
  if (tried[node]) return false;
  tried[node] = true;
  work += 2 * nodes_[node].next.size();
  return std::ranges::any_of(nodes_[node].next,
                             [&](std::size_t next) { return has_path(next, row, tried, work); });
}

bool Space::contains(const Row& row) const {
  if (count_ == 0) return false;
  for (std::size_t axis = 0; axis < row.size(); ++axis) {
    if (group_of_[axis] == axis && !allows(row, axis)) return false;
  }
  return true;
}

std::vector<Row> Space::rows() const {
  std::vector<Row> rows;
  Row row(sizes_.size());
  std::vector<std::size_t> positions = roots_;
  if (count_ > 0) list(0, row, positions, rows);
  return rows;
}

void Space::list(std::size_t rank, Row& row, std::vector<std::size_t>& positions,
                 std::vector<Row>& rows) const {
  if (rank == order_.size()) {
    rows.push_back(row);
    return;
  }
  const std::size_t axis = order_[rank];
  std::size_t& position = positions[group_of_[axis]];
  const std::size_t node = position;
  for (row[axis] = 0; row[axis] < sizes_[axis]; ++row[axis]) {
    position = nodes_[node].next[row[axis]];
    if (position != unset) list(rank + 1, row, positions, rows);
  }
  position = node;
}

}  // namespace assay::matrix
