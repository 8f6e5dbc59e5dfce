// SPDX-License-Identifier: Apache-2.0
#include "ops/prelu.h"

#include "dispatch/invoke.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "ops/broadcast.h"
#include "ops/checks.h"

namespace oprt::ops {

Types Prelu::infer(const Types& inputs) const {
  require_floating(inputs);
  require_broadcasts_to("slope", inputs[1].shape, inputs[0].shape);
  return {inputs[0]};
}

void Prelu::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Prelu::backward(const Backward& pass) const {
  const Tensor& slope = pass.inputs[1];
  Tensors gradients(2);
  if (pass.wants(0)) gradients[0] = where(pass.x() > 0, pass.dy(), pass.dy() * slope);
  if (pass.wants(1)) gradients[1] = sum_to(pass.dy() * clip(pass.x(), -HUGE_VAL, 0), slope.shape());
  return gradients;
}

}  // namespace oprt::ops

oprt::Tensor oprt::prelu(const Tensor& x, const Tensor& slope) {
  return invoke<ops::Prelu>({x, slope});
}
