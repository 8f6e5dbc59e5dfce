// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/operator.h"
#include "ops/geometry.h"

namespace oprt::ops {

class Pooling final : public Operator {
 public:
  static constexpr std::string_view id = "pooling";

  /// Every window holds at least one pixel, and none reaches past the padding.
  struct Geometry : Windows {
    PoolingKind kind;
    bool count_padding;
  };

  explicit Pooling(PoolingOptions options) : options_(std::move(options)) {}

  Geometry geometry(const Shape& x) const;

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  PoolingOptions options_;
};

}  // namespace oprt::ops
