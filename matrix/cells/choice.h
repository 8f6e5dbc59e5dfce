// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>

#include "matrix/cells/space.h"

namespace assay::matrix {

/// A linear congruential generator. The standard distributions differ between libraries.
class Random {
 public:
  std::size_t below(std::size_t bound) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<std::size_t>((state_ >> 32U) * bound >> 32U);
  }

 private:
  std::uint64_t state_ = 1;
};

/// Keeps the offer with the highest score, and a random one among equals.
class Best {
 public:
  explicit Best(Random& random) : random_(random) {}

  void offer(std::size_t choice, std::int64_t score) {
    if (choice_ != unset && score < score_) return;
    equals_ = choice_ != unset && score == score_ ? equals_ + 1 : 1;
    score_ = score;
    if (random_.below(equals_) == 0) choice_ = choice;
  }
  /// Unset if nothing was offered.
  std::size_t choice() const { return choice_; }

 private:
  Random& random_;
  std::size_t choice_ = unset;
  std::int64_t score_ = 0;
  std::size_t equals_ = 0;
};

}  // namespace assay::matrix
