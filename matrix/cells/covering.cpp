// SPDX-License-Identifier: Apache-2.0
#include "matrix/cells/covering.h"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "matrix/cells/choice.h"
#include "matrix/cells/tally.h"
#include "matrix/cells/tuples.h"
#include "matrix/limits.h"

namespace assay::matrix {
namespace {

/// The search's budget, in look-ups of a tuple, a row or a node of the space.
constexpr std::uint64_t most_work = 150'000'000;
/// Steps that may go into saving one row, for each tuple. Keeps small matrices quick.
constexpr std::uint64_t steps_per_tuple = 100;
/// A value that was just changed stays for this many steps, so that the search does not undo it.
constexpr std::uint64_t barred_steps = 3;

/// Adds rows greedily until no tuple is missing. Then drops a row at a time, and changes single
/// values of the others to win back what it had.
class Search {
 public:
  Search(const Space& space, const Tuples& tuples, const std::vector<bool>& needed)
      : space_(space), tuples_(tuples), tally_(needed), axes_(space.sizes().size()) {}

  std::optional<std::vector<Row>> run() && {
    const std::size_t fewest = lower_bound();
    if (fewest > limits::cells) return std::nullopt;
    while (!tally_.missing().empty()) {
      if (rows_.size() == limits::cells) return std::nullopt;
      rows_.push_back(row_with(random_missing(), nullptr));
      for (const auto& combination : tuples_.combinations()) {
        tally_.add(combination.tuple_in(rows_.back()));
      }
    }
    std::vector<Row> best;
    do {
      best = rows_;
      if (best.size() <= fewest) break;
      drop_row();
    } while (repair());
    return best;
  }

 private:
  /// Tuples on the same axes each need a row of their own.
  std::size_t lower_bound() const {
    std::size_t bound = 0;
    for (const auto& combination : tuples_.combinations()) {
      std::size_t needed = 0;
      for (std::size_t i = 0; i < combination.count; ++i) {
        if (tally_.count(combination.first + i) == 0) ++needed;
      }
      bound = std::max(bound, needed);
    }
    return bound;
  }

  std::size_t random_missing() { return tally_.missing()[random_.below(tally_.missing().size())]; }

  /// A row that has `tuple`. Its other values are those of `model` where there is one and the space
  /// allows, and else those that add the most missing tuples.
  Row row_with(std::size_t tuple, const Row* model) {
    Row row(axes_, unset);
    tuples_.write(tuple, row);
    std::vector<std::size_t> order(axes_);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t i = axes_; i > 1; --i) std::swap(order[i - 1], order[random_.below(i)]);
    for (const std::size_t axis : order) {
      if (row[axis] != unset) continue;
      if (model) row[axis] = (*model)[axis];
      if (!model || !space_.allows(row, axis, work_)) choose_value(row, axis);
    }
    work_ += axes_ * axes_;
    return row;
  }

  void choose_value(Row& row, std::size_t axis) {
    Best best(random_);
    for (row[axis] = 0; row[axis] < space_.sizes()[axis]; ++row[axis]) {
      if (!space_.allows(row, axis, work_)) continue;
      best.offer(row[axis], std::ranges::count_if(tuples_.combinations_with(axis), [&](auto& axes) {
                   return axes.is_set_in(row) && tally_.count(axes.tuple_in(row)) == 0;
                 }));
    }
    row[axis] = best.choice();
  }

  /// Drops the row with the fewest tuples that no other has.
  void drop_row() {
    Best best(random_);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      best.offer(i, -std::ranges::count_if(tuples_.combinations(), [&](const auto& combination) {
                   return tally_.count(combination.tuple_in(rows_[i])) == 1;
                 }));
    }
    work_ += rows_.size() * tuples_.combinations().size();
    std::swap(rows_[best.choice()], rows_.back());
    for (const auto& combination : tuples_.combinations()) {
      tally_.remove(combination.tuple_in(rows_.back()));
    }
    rows_.pop_back();
  }

  /// False if tuples are still missing when the budget is spent.
  bool repair() {
    barred_until_.assign(rows_.size() * axes_, 0);
    const std::uint64_t steps = steps_per_tuple * tuples_.count();
    for (step_ = 1; step_ <= steps && work_ < most_work; ++step_) {
      if (tally_.missing().empty()) return true;
      cover(random_missing());
    }
    return false;
  }

  /// Makes the one-value change that gives a row `tuple` and loses least.
  void cover(std::size_t tuple) {
    const auto& axes = tuples_.write(tuple, target_).axes;
    Best best(random_);
    bool any_near = false;
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const std::size_t axis = only_difference(rows_[i], axes);
      if (axis == unset || !can_change(rows_[i], axis)) continue;
      any_near = true;
      const std::size_t spot = i * axes_ + axis;
      if (barred_until_[spot] < step_) best.offer(spot, gain(rows_[i], axis));
    }
    work_ += rows_.size();
    if (best.choice() != unset) {
      const std::size_t axis = best.choice() % axes_;
      change(best.choice() / axes_, axis, target_[axis]);
    } else if (!any_near) {
      const std::size_t i = random_.below(rows_.size());
      const Row row = row_with(tuple, &rows_[i]);
      for (std::size_t axis = 0; axis < axes_; ++axis) change(i, axis, row[axis]);
    }
  }

  /// The one of `axes` on which `row` is not as the target, or unset if there are several.
  std::size_t only_difference(const Row& row, const std::array<std::uint32_t, 3>& axes) const {
    std::size_t found = unset;
    for (const std::size_t axis : axes) {
      if (row[axis] == target_[axis] || axis == found) continue;
      if (found != unset) return unset;
      found = axis;
    }
    return found;
  }

  bool can_change(Row& row, std::size_t axis) {
    const std::size_t before = std::exchange(row[axis], target_[axis]);
    const bool allowed = space_.allows(row, axis, work_);
    row[axis] = before;
    return allowed;
  }

  /// Tuples won less tuples lost, if `row` took the target's value on `axis`.
  std::int64_t gain(const Row& row, std::size_t axis) {
    std::int64_t total = 0;
    for (const auto& combination : tuples_.combinations_with(axis)) {
      const std::size_t stride = combination.stride_of(axis);
      const std::size_t lost = combination.tuple_in(row);
      const std::size_t won = lost - row[axis] * stride + target_[axis] * stride;
      total += (tally_.count(won) == 0 ? 1 : 0) - (tally_.count(lost) == 1 ? 1 : 0);
    }
    work_ += tuples_.combinations_with(axis).size();
    return total;
  }

  void change(std::size_t index, std::size_t axis, std::size_t value) {
    Row& row = rows_[index];
    if (row[axis] == value) return;
    const auto& combinations = tuples_.combinations_with(axis);
    for (const auto& combination : combinations) tally_.remove(combination.tuple_in(row));
    row[axis] = value;
    for (const auto& combination : combinations) tally_.add(combination.tuple_in(row));
    barred_until_[index * axes_ + axis] = step_ + barred_steps;
    work_ += 2 * combinations.size();
  }

  const Space& space_;
  const Tuples& tuples_;
  Tally tally_;
  std::size_t axes_;
  Random random_;
  std::vector<Row> rows_;
  Row target_ = Row(axes_);                  ///< Holds the values of the tuple being covered.
  std::vector<std::uint64_t> barred_until_;  ///< By row and axis.
  std::uint64_t step_ = 0;
  std::uint64_t work_ = 0;
};

}  // namespace

std::optional<std::vector<Row>> covering_rows(const Space& space, std::size_t strength,
                                              const std::vector<Row>& given) {
  if (Tuples::count_for(space.sizes(), strength) > limits::tuples) return std::nullopt;
  const Tuples tuples(space.sizes(), strength);
  std::vector<bool> needed = tuples.possible_in(space);
  const std::vector<bool> present = tuples.present_in(given);
  for (std::size_t tuple = 0; tuple < needed.size(); ++tuple) {
    if (present[tuple]) needed[tuple] = false;
  }
  return Search(space, tuples, needed).run();
}

}  // namespace assay::matrix
