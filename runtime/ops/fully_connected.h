// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "oprt/ops.h"

namespace oprt::ops {

/// Inputs: x, weight, and perhaps bias.
class FullyConnected final : public Operator {
 public:
  static constexpr std::string_view id = "fully_connected";

  /// (rows, features) times the transpose of (hidden, features) gives (rows, hidden).
  struct Geometry {
    std::int64_t rows;
    std::int64_t features;
    std::int64_t hidden;
  };

  explicit FullyConnected(const FullyConnectedOptions& options) : options_(options) {}

  Geometry geometry(const Shape& x, const Shape& weight) const;

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  FullyConnectedOptions options_;
};

}  // namespace oprt::ops
