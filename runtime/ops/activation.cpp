// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/activation.h"

#include "core/text.h"
#include "oprt/error.h"
#include "ops/unary.h"

namespace oprt {

using Function = ops::UnaryFunction::Kind;

// clang-format off
Tensor relu(const Tensor& x) { return ops::unary(x, {Function::relu}); }
Tensor sigmoid(const Tensor& x) { return ops::unary(x, {Function::sigmoid}); }
Tensor tanh(const Tensor& x) { return ops::unary(x, {Function::tanh}); }
Tensor softplus(const Tensor& x) { return ops::unary(x, {Function::softplus}); }
Tensor softsign(const Tensor& x) { return ops::unary(x, {Function::softsign}); }
Tensor selu(const Tensor& x) { return ops::unary(x, {Function::selu}); }
Tensor gelu(const Tensor& x) { return ops::unary(x, {Function::gelu}); }
Tensor silu(const Tensor& x) { return ops::unary(x, {Function::silu}); }
Tensor hard_swish(const Tensor& x) { return ops::unary(x, {Function::hard_swish}); }
Tensor leaky_relu(const Tensor& x, float slope) { return ops::unary(x, {Function::leaky_relu, slope}); }
Tensor elu(const Tensor& x, float alpha) { return ops::unary(x, {Function::elu, alpha}); }
// clang-format on

Tensor hard_sigmoid(const Tensor& x, float alpha, float beta) {
  return ops::unary(x, {Function::hard_sigmoid, alpha, beta});
}

Tensor activation(const Tensor& x, ActivationKind kind) {
  switch (kind) {
    case ActivationKind::relu:
      return relu(x);
    case ActivationKind::sigmoid:
      return sigmoid(x);
    case ActivationKind::tanh:
      return tanh(x);
    case ActivationKind::softplus:
      return softplus(x);
    case ActivationKind::softsign:
      return softsign(x);
  }
  throw Error(concat("activation: there is no kind ", static_cast<int>(kind)));
}

}  // namespace oprt
