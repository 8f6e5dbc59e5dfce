// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "core/portable.h"
#include "oprt/tensor.h"

namespace oprt::large {

/// An array a little longer than 2^bits, whose values tell where they lie: a sawtooth with a period
/// that divides no power of two, raised a little from 2^(bits - 1) on, and much from 2^bits on. So
/// a position that wraps reads another value, and even shows in a mean. float16 holds all exactly.
class Ramp {
 public:
  explicit Ramp(unsigned bits) : edge_(Index{1} << bits) {}

  Index edge() const { return edge_; }
  /// A whole number of millions: 4,300,000,000 for 32 bits.
  Index size() const { return (edge_ + edge_ / 1000) / 1'000'000 * 1'000'000 + 1'000'000; }

  double operator[](Index i) const {
    const int raised = (i >= edge_ / 2 ? 1 : 0) + (i >= edge_ ? 63 : 0);
    return static_cast<double>(i % period - 125) / 16 + raised;
  }

  /// In float16, with these last axes. They must divide a million.
  Tensor tensor(const std::vector<Index>& inner) const;

  /// Positions at both ends, on both sides of both steps, and spread between them.
  std::vector<Index> probes() const;

 private:
  static constexpr Index period = 251;

  Index edge_;
};

/// Waits for `tensor`, and reads some elements where they lie.
std::vector<double> peek(const Tensor& tensor, const std::vector<Index>& positions);

/// What the system and this process's control groups can still give, in bytes.
Index available_memory();

}  // namespace oprt::large
