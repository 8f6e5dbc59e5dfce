// SPDX-License-Identifier: Apache-2.0
#include "ops/cumulative_sum.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string CumulativeSum::attributes() const {
  return concat("axis=", options_.axis, ", exclusive=", options_.exclusive,
                ", reverse=", options_.reverse);
}

Types CumulativeSum::infer(const Types& inputs) const {
  require_numeric("the input", inputs[0].dtype);
  resolve_axis(inputs[0].shape, options_.axis);
  return {inputs[0]};
}

void CumulativeSum::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors CumulativeSum::backward(const Backward& pass) const {
  CumulativeOptions opposite = options_;
  opposite.reverse = !opposite.reverse;
  return {cumulative_sum(pass.dy(), opposite)};
}

}  // namespace oprt::ops

oprt::Tensor oprt::cumulative_sum(const Tensor& x, const CumulativeOptions& options) {
  return invoke<ops::CumulativeSum>({x}, options);
}
