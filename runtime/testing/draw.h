// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "core/portable.h"
#include "oprt/random.h"

namespace oprt::test {

/// Small random arguments for operators.
class Draw {
 public:
  /// Its tensors have `dtype`.
  explicit Draw(Random& random, DType dtype = DType::float32) : random_(&random), dtype_(dtype) {}

  Random& random() const { return *random_; }
  DType dtype() const { return dtype_; }

  bool coin() const { return integer(0, 1) == 1; }
  Index integer(Index low, Index high) const { return random_->integer(low, high); }
  std::vector<Index> integers(std::size_t count, Index low, Index high) const;
  float number(float low, float high) const;

  /// An enumerator from the first to `last`.
  template <class Enum>
  Enum up_to(Enum last) const {
    return static_cast<Enum>(integer(0, static_cast<Index>(last)));
  }

  /// No axis is empty. One is long, so that kernels meet both whole vectors and a remainder.
  Shape shape(Index least_rank = 1, Index most_rank = 4) const;

  /// An axis of `shape`, counted from the start.
  Index axis(const Shape& shape) const;

  Tensor tensor(const Shape& shape, float low = -1, float high = 1) const;

  /// int64 values from 0 to `limit` - 1.
  Tensor indices(const Shape& shape, Index limit) const;

 private:
  Random* random_;
  DType dtype_;
};

/// `values`, rounded to `dtype`.
Tensor tensor_of(const Shape& shape, DType dtype, const std::vector<double>& values);

}  // namespace oprt::test
