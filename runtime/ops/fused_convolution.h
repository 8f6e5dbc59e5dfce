// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "ops/convolution.h"
#include "ops/unary_function.h"

namespace oprt::ops {

/// What follows the sum of products of a FusedConvolution.
struct Epilogue {
  bool has_addend = false;
  float addend_scale = 1;      ///< What one step of an integer addend is worth.
  UnaryFunction activation{};  ///< The identity by default.
  DType output = DType::float32;
  float output_scale = 1;  ///< What one step of an integer output is worth.
};

/// What a Graph makes of a convolution and the operators after it:
///
///     y = activation(scale * convolution(x, weight) + bias + addend_scale * addend) / output_scale
///
/// Inputs: x; weight; bias, a float32 per filter; then `scale`, the same, if x is an integer; then
/// the addend, shaped like y, if there is one. Either all are float32, or the weight is int8, x is
/// int8 or uint8, and the addend and y are each int8, uint8 or float32. An integer y is rounded to
/// the nearest, halves to even, and saturates. Weight, bias and scale are constants of the graph.
class FusedConvolution final : public Operator {
 public:
  FusedConvolution(ConvolutionAttributes settings, const Epilogue& epilogue)
      : Operator("fused_convolution"), settings_(std::move(settings)), epilogue_(epilogue) {}

  const ConvolutionAttributes& settings() const { return settings_; }
  const Epilogue& epilogue() const { return epilogue_; }
  ConvolutionGeometry geometry(const Call& call) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const;  ///< In fused_convolution_product.h.

 private:
  ConvolutionAttributes settings_;
  Epilogue epilogue_;
};

}  // namespace oprt::ops
