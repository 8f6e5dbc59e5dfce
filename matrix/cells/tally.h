// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace assay::matrix {

/// How many rows have each tuple, and which tuples none has.
class Tally {
 public:
  /// A tuple that is not needed starts as if two rows had it, so no change gains or loses it.
  explicit Tally(const std::vector<bool>& needed)
      : counts_(needed.size(), 2), positions_(needed.size()) {
    for (std::size_t tuple = 0; tuple < needed.size(); ++tuple) {
      if (!needed[tuple]) continue;
      counts_[tuple] = 1;
      remove(tuple);
    }
  }

  std::uint32_t count(std::size_t tuple) const { return counts_[tuple]; }
  const std::vector<std::size_t>& missing() const { return missing_; }

  void add(std::size_t tuple) {
    if (counts_[tuple]++ > 0) return;
    positions_[missing_.back()] = positions_[tuple];
    missing_[positions_[tuple]] = missing_.back();
    missing_.pop_back();
  }

  void remove(std::size_t tuple) {
    if (--counts_[tuple] > 0) return;
    positions_[tuple] = missing_.size();
    missing_.push_back(tuple);
  }

 private:
  std::vector<std::uint32_t> counts_;
  std::vector<std::size_t> positions_;  ///< Of a missing tuple in `missing_`.
  std::vector<std::size_t> missing_;
};

}  // namespace assay::matrix
