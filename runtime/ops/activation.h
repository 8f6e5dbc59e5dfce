// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "oprt/ops.h"

namespace oprt::ops {

class Activation final : public Operator {
 public:
  static constexpr std::string_view id = "activation";

  explicit Activation(ActivationKind kind) : kind_(kind) {}

  ActivationKind kind() const { return kind_; }

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  ActivationKind kind_;
};

}  // namespace oprt::ops
