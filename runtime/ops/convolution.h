// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/operator.h"
#include "ops/geometry.h"

namespace oprt::ops {

/// Inputs: x, weight, and perhaps bias.
class Convolution final : public Operator {
 public:
  static constexpr std::string_view id = "convolution";

  struct Geometry : Windows {
    std::int64_t filters;
    std::int64_t groups;
  };

  explicit Convolution(ConvolutionOptions options) : options_(std::move(options)) {}

  Geometry geometry(const Shape& x, const Shape& weight) const;

  std::string_view name() const override { return id; }
  std::string attributes() const override;
  std::vector<Shape> output_shapes(std::span<const Shape> inputs) const override;
  void reference(const Call& call) const override;
  void tolerance(const Call& call) const override;

 private:
  ConvolutionOptions options_;
};

}  // namespace oprt::ops
