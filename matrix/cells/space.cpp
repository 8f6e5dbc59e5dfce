// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/space.h"

#include <algorithm>
#include <numeric>
#include <utility>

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

/// For each axis, the first axis that is tied to it. The wanted boxes are alternatives, so together
/// they are one tie.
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

  explicit Builder(Space& space) : space_(space) {}

  bool gave_up() const { return steps_ > most_steps || known_.size() > most_nodes; }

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

 private:
  std::optional<State> choose(const State& state, std::size_t value) {
    steps_ += 1 + state.wanted.size() + state.excluded.size();
    // Keeps the boxes that the value fits. True if it completes one.
    const auto narrow = [&](const std::vector<const Box*>& boxes, std::vector<const Box*>& kept) {
      for (const Box* box : boxes) {
        const auto term = box->find(state.axis);
        if (term != box->end() && !term->second[value]) continue;
        if (box->rbegin()->first == state.axis) return true;
        kept.push_back(box);
      }
      return false;
    };
    State after{.axis = next_axis(state.axis)};
    if (narrow(state.excluded, after.excluded)) return std::nullopt;
    if (narrow(state.wanted, after.wanted)) {
      after.wanted.clear();
    } else if (after.wanted.empty() && !state.wanted.empty()) {
      return std::nullopt;
    }
    return after;
  }

  std::size_t next_axis(std::size_t axis) const {
    const auto& groups = space_.group_of_;
    for (std::size_t next = axis + 1; next < groups.size(); ++next) {
      if (groups[next] == groups[axis]) return next;
    }
    return unset;
  }

  Space& space_;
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
  space.roots_.assign(sizes.size(), unset);
  space.nodes_.push_back({.count = 1});
  space.count_ = 1;
  Builder builder(space);
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    if (space.group_of_[axis] != axis) continue;
    const auto in_group = [&](const std::vector<Box>& boxes) {
      std::vector<const Box*> found;
      for (const Box& box : boxes) {
        if (space.group_of_[box.begin()->first] == axis) found.push_back(&box);
      }
      return found;
    };
    const std::size_t root = builder.build(
        {.axis = axis, .wanted = in_group(alternatives), .excluded = in_group(ruled_out)});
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
  Row row;
  std::vector<std::size_t> positions = roots_;
  if (count_ > 0) list(row, positions, rows);
  return rows;
}

void Space::list(Row& row, std::vector<std::size_t>& positions, std::vector<Row>& rows) const {
  if (row.size() == sizes_.size()) {
    rows.push_back(row);
    return;
  }
  std::size_t& position = positions[group_of_[row.size()]];
  const std::size_t node = position;
  for (std::size_t value = 0; value < nodes_[node].next.size(); ++value) {
    position = nodes_[node].next[value];
    if (position == unset) continue;
    row.push_back(value);
    list(row, positions, rows);
    row.pop_back();
  }
  position = node;
}

}  // namespace assay::matrix
