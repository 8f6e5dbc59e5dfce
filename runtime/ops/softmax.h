// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "ops/geometry.h"

namespace oprt::ops {

class Softmax final : public Operator {
 public:
  static constexpr std::string_view id = "softmax";

  explicit Softmax(const SoftmaxOptions& options) : options_(options) {}

  AxisSplit geometry(const Shape& x) const { return split_at(x, options_.axis); }

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  SoftmaxOptions options_;
};

}  // namespace oprt::ops
