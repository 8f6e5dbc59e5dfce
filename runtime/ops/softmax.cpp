// SPDX-License-Identifier: Apache-2.0
#include "ops/softmax.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/ops/activation.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string SoftmaxAttributes::attributes() const {
  return concat("axis=", axis_);
}

Types SoftmaxAttributes::infer(const Types& inputs) const {
  require_floating(inputs);
  resolve_axis(inputs[0].shape, axis_);
  return {inputs[0]};
}

void Softmax::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Softmax::backward(const Backward& pass) const {
  return {invoke<SoftmaxBackward>({pass.y(), pass.dy()}, axis(), logarithm(), flattens())};
}

void SoftmaxBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::softmax(const Tensor& x, const SoftmaxOptions& options) {
  return invoke<ops::Softmax>({x}, options.axis, false);
}

oprt::Tensor oprt::log_softmax(const Tensor& x, const SoftmaxOptions& options) {
  return invoke<ops::Softmax>({x}, options.axis, true);
}
