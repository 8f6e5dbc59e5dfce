// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/shape.h"
#include "oprt/tensor.h"

namespace oprt {

/// Random numbers that depend on the seed alone, not on the standard library or the build.
/// For one thread at a time. Not for cryptography.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// 64 random bits.
  std::uint64_t bits();

  /// From `low` to `high`, both included.
  std::int64_t integer(std::int64_t low, std::int64_t high);

  /// A float32 tensor of values spread evenly from `low` to `high`.
  Tensor uniform(const Shape& shape, float low = 0, float high = 1);

  /// A float32 tensor of normally distributed values.
  Tensor normal(const Shape& shape, float mean = 0, float deviation = 1);

 private:
  std::uint64_t state_;
};

}  // namespace oprt
