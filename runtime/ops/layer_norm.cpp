// SPDX-License-Identifier: Apache-2.0
#include "ops/layer_norm.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string LayerNormAttributes::attributes() const {
  return concat("axis=", options_.axis, " epsilon=", options_.epsilon);
}

Types LayerNorm::infer(const Types& inputs) const {
  require_floating(inputs);
  require_not_negative("epsilon", epsilon());
  const AxisSplit split = split_at(inputs[0].shape, options().axis);
  const Index channels = split.length;
  require_per_channel(inputs, channels);
  return with_statistics(inputs[0], {split.lines()});
}

void LayerNorm::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors LayerNorm::backward(const Backward& pass) const {
  return invoke_all<LayerNormBackward>(norm_backward_inputs(pass, pass.outputs[1], pass.outputs[2]),
                                       options());
}

void LayerNormBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::layer_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                              const LayerNormOptions& options) {
  return invoke<ops::LayerNorm>({x, gamma, beta}, options);
}
