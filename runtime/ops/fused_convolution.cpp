// SPDX-License-Identifier: Apache-2.0
#include "ops/fused_convolution.h"

#include "core/text.h"
#include "ops/checks.h"
#include "ops/fused_convolution_product.h"

namespace oprt::ops {

ConvolutionGeometry FusedConvolution::geometry(const Call& call) const {
  return settings_.geometry(call.input_shape(0), call.input_shape(1));
}

std::string FusedConvolution::attributes() const {
  std::string text = settings_.text();
  if (epilogue_.has_addend) text += " addend=true";
  if (epilogue_.activation.kind != UnaryFunction::Kind::identity) {
    text += concat(" activation=", epilogue_.activation.name());
  }
  return concat(text, " output=", epilogue_.output);
}

Types FusedConvolution::infer(const Types& inputs) const {
  const ConvolutionGeometry g = settings_.geometry(inputs[0].shape, inputs[1].shape);
  const Shape y = g.output_shape(g.filters);
  require_shape("bias", inputs.at(2).shape, {g.filters});
  if (epilogue_.has_addend) require_shape("the addend", inputs.back().shape, y);
  return {{y, epilogue_.output}};
}

void FusedConvolution::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops
