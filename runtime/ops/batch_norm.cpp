// SPDX-License-Identifier: Apache-2.0
#include "ops/batch_norm.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

/// Inputs as for BatchNorm.
Tensor train(const Tensors& inputs, const BatchNormOptions& options) {
  // The moving statistics stay out of the recorded operator, so that they can be written.
  compose("batch_norm", inputs, [&] {
    Types types;
    for (const Tensor& input : inputs) types.push_back({input.shape(), input.dtype()});
    BatchNorm(options).infer(types);
  });
  const Tensors outputs = invoke_all<BatchNormTraining>({inputs[0], inputs[1], inputs[2]}, options);
  const Tensor& y = outputs[0];
  if (y.is_placeholder() || y.shape().elements() == 0) return y;
  for (const Tensor& moving : {inputs[3], inputs[4]}) {
    require_writable("batch_norm", *TensorData::of(moving));
  }
  const auto update = [&](const Tensor& moving, const Tensor& batch) {
    write_in_place("batch_norm", moving, invoke<MovingAverage>({moving, batch}, options.momentum));
  };
  update(inputs[3], outputs[1]);
  update(inputs[4], outputs[2]);
  return y;
}

}  // namespace

std::string BatchNormAttributes::attributes() const {
  return concat("epsilon=", options_.epsilon, " axis=", options_.axis,
                " fix_gamma=", options_.fix_gamma);
}

Shape BatchNormAttributes::check(const Types& inputs) const {
  require_floating(inputs);
  require_not_negative("epsilon", options_.epsilon);
  require_not_negative("momentum", options_.momentum);
  if (options_.momentum > 1) {
    throw Error(concat("momentum is ", options_.momentum, ", but must be at most 1"));
  }
  const Shape& x = inputs[0].shape;
  const Index channels = x[resolve_axis(x, options_.axis)];
  require_per_channel(inputs, channels);
  return {channels};
}

Types BatchNorm::infer(const Types& inputs) const {
  check(inputs);
  return {inputs[0]};
}

void BatchNorm::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors BatchNorm::backward(const Backward& pass) const {
  return invoke_all<BatchNormBackward>(norm_backward_inputs(pass, pass.inputs[3], pass.inputs[4]),
                                       options(), false);
}

Types BatchNormTraining::infer(const Types& inputs) const {
  return with_statistics(inputs[0], check(inputs));
}

void BatchNormTraining::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors BatchNormTraining::backward(const Backward& pass) const {
  return invoke_all<BatchNormBackward>(norm_backward_inputs(pass, pass.outputs[1], pass.outputs[2]),
                                       options(), true);
}

void BatchNormBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

void MovingAverage::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::batch_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                              const Tensor& mean, const Tensor& variance,
                              const BatchNormOptions& options) {
  const bool use_ones = options.fix_gamma && gamma.defined();
  const Tensors inputs{x, use_ones ? full_like(gamma, 1) : gamma, beta, mean, variance};
  if (is_training() && !options.use_global_stats) return ops::train(inputs, options);
  return invoke<ops::BatchNorm>(inputs, options);
}
