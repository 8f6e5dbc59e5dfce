// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"

namespace oprt::ops {

class Add final : public Operator {
 public:
  static constexpr std::string_view id = "add";

  std::string_view name() const override { return id; }
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;
};

}  // namespace oprt::ops
