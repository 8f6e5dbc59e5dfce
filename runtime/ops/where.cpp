// SPDX-License-Identifier: Apache-2.0
#include "ops/where.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/arithmetic.h"
#include "ops/broadcast.h"
#include "ops/checks.h"

namespace oprt::ops {

Types Where::infer(const Types& inputs) const {
  const TensorType& condition = inputs[0];
  const TensorType& a = inputs[1];
  const TensorType& b = inputs[2];
  if (condition.dtype != DType::boolean) {
    throw Error(concat("the condition is ", condition.dtype, ", but must be boolean"));
  }
  if (a.dtype != b.dtype) {
    throw Error(concat("the choices are ", a.dtype, " and ", b.dtype, ", but must have one type"));
  }
  return {{broadcast_shapes(condition.shape, broadcast_shapes(a.shape, b.shape)), a.dtype}};
}

void Where::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Where::backward(const Backward& pass) const {
  const Tensors& x = pass.inputs;
  const Tensor zero = Tensor::full({}, 0, pass.dy().dtype());
  Tensors gradients(3);
  if (pass.wants(1)) gradients[1] = sum_to(where(x[0], pass.dy(), zero), x[1].shape());
  if (pass.wants(2)) gradients[2] = sum_to(where(x[0], zero, pass.dy()), x[2].shape());
  return gradients;
}

}  // namespace oprt::ops

oprt::Tensor oprt::where(const Tensor& condition, const Tensor& a, const Tensor& b) {
  return invoke<ops::Where>({condition, a, b});
}
