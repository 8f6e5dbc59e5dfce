// SPDX-License-Identifier: Apache-2.0
#include "ops/fill.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/ops/shape.h"

namespace oprt::ops {

std::string FullLike::attributes() const {
  return concat("value=", value_);
}

Types FullLike::infer(const Types& inputs) const {
  return {inputs[0]};
}

void FullLike::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::full_like(const Tensor& x, double value) {
  return invoke<ops::FullLike>({x}, value);
}
