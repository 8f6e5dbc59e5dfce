// SPDX-License-Identifier: Apache-2.0
#include "ops/implied_loss.h"

#include "ops/checks.h"

namespace oprt::ops {

Types ImpliedLoss::infer(const Types& inputs) const {
  require_floating({inputs[0], inputs[1]});
  require_numeric("label", inputs[2].dtype);
  return {inputs[0]};
}

Tensors ImpliedLoss::backward(const Backward& pass) const {
  if (!pass.wants(1)) return {};
  return {Tensor(), gradient_({pass.y(), pass.inputs[2], pass.dy()})};
}

}  // namespace oprt::ops
