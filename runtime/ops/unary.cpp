// SPDX-License-Identifier: Apache-2.0
#include "ops/unary.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

using Kind = UnaryFunction::Kind;

bool takes_integers(Kind kind) {
  return kind == Kind::identity || kind == Kind::negative || kind == Kind::abs ||
         kind == Kind::sign || kind == Kind::square || kind == Kind::relu || kind == Kind::clip;
}

void require_parameter(const UnaryFunction& function, double value, DType dtype) {
  if (function.kind == Kind::linear) return;  // It stands for arithmetic with any number.
  if (function.kind == Kind::clip ? std::isnan(value) : !std::isfinite(value)) {
    throw Error(concat("a parameter cannot be ", value));
  }
  if (!is_floating(dtype) && value != std::trunc(value)) {
    throw Error(concat(dtype, " cannot hold ", value));
  }
}

}  // namespace

Types Unary::infer(const Types& inputs) const {
  if (takes_integers(function_.kind)) {
    require_numeric("input 1", inputs[0].dtype);
  } else {
    require_floating(inputs);
  }
  require_parameter(function_, function_.alpha, inputs[0].dtype);
  require_parameter(function_, function_.beta, inputs[0].dtype);
  return {inputs[0]};
}

void Unary::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Unary::backward(const Backward& pass) const {
  if (function_.kind != Kind::linear) {
    return {invoke<UnaryBackward>({pass.x(), pass.dy()}, function_)};
  }
  return {function_.alpha == 1 ? pass.dy() : unary(pass.dy(), {Kind::linear, function_.alpha})};
}

Types UnaryBackward::infer(const Types& inputs) const {
  require_floating(inputs);
  require_shape("the gradient", inputs[1].shape, inputs[0].shape);
  return {inputs[0]};
}

void UnaryBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensor unary(const Tensor& x, const UnaryFunction& function) {
  return invoke<Unary>({x}, function);
}

}  // namespace oprt::ops
