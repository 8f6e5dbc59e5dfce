// SPDX-License-Identifier: Apache-2.0
#include "ops/cast.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/ops/arithmetic.h"

namespace oprt::ops {

void Copy::reference(const Call& call) const {
  run_on_host(*this, call);
}

std::string Cast::attributes() const {
  return concat("dtype=", dtype_);
}

Types Cast::infer(const Types& inputs) const {
  return {{inputs[0].shape, dtype_}};
}

Tensors Cast::backward(const Backward& pass) const {
  return {pass.x().dtype() == dtype_ ? pass.dy() : cast(pass.dy(), pass.x().dtype())};
}

}  // namespace oprt::ops

oprt::Tensor oprt::cast(const Tensor& x, DType dtype) {
  return invoke<ops::Cast>({x}, dtype);
}

oprt::Tensor oprt::stop_gradient(const Tensor& x) {
  return invoke<ops::StopGradient>({x});
}
