// SPDX-License-Identifier: Apache-2.0
#include "ops/lrn.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "ops/checks.h"

namespace oprt::ops {

LrnGeometry LrnAttributes::geometry(const Call& call) const {
  const AxisSplit split = split_at(call.input_shape(), 1);
  return {.split = split,
          .below = std::min((options_.size - 1) / 2, split.length),
          .above = std::min(options_.size / 2, split.length),
          .k = options_.k,
          .weight = options_.alpha / static_cast<double>(options_.size),
          .beta = options_.beta};
}

std::string LrnAttributes::attributes() const {
  return concat("size=", options_.size, " alpha=", options_.alpha, " beta=", options_.beta,
                " k=", options_.k);
}

Types LrnAttributes::infer(const Types& inputs) const {
  require_floating(inputs);
  resolve_axis(inputs[0].shape, 1);
  require_at_least("size", options_.size, 1);
  require_not_negative("alpha", options_.alpha);
  require_not_negative("beta", options_.beta);
  require_not_negative("k", options_.k);
  return {inputs[0]};
}

void Lrn::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Lrn::backward(const Backward& pass) const {
  return {invoke<LrnBackward>({pass.x(), pass.dy()}, options())};
}

void LrnBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::lrn(const Tensor& x, const LrnOptions& options) {
  return invoke<ops::Lrn>({x}, options);
}
