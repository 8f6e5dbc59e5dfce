// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "ops/geometry.h"

namespace oprt::ops {

/// Inputs: x, gamma, beta, mean, variance. Gamma always counts: for `fix_gamma` the caller has
/// already put ones in its place.
class BatchNorm final : public Operator {
 public:
  static constexpr std::string_view id = "batch_norm";

  explicit BatchNorm(const BatchNormOptions& options) : options_(options) {}

  float epsilon() const { return options_.epsilon; }
  AxisSplit geometry(const Shape& x) const { return split_at(x, options_.axis); }

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  BatchNormOptions options_;
};

}  // namespace oprt::ops
