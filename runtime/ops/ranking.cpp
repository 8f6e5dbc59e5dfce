// SPDX-License-Identifier: Apache-2.0
#include "ops/ranking.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/index.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string ArgExtreme::attributes() const {
  return concat("axis=", options_.axis, ", keep=", options_.keep, ", last=", options_.last);
}

Types ArgExtreme::infer(const Types& inputs) const {
  const Shape& shape = inputs[0].shape;
  require_numeric("the input", inputs[0].dtype);
  const std::size_t axis = resolve_axis(shape, options_.axis);
  if (shape[axis] == 0) throw Error("an empty axis has no value to pick");
  if (options_.keep) return {{with_axis_length(shape, options_.axis, 1), DType::int64}};
  return {{without_axes(shape, AxisSet().set(axis)), DType::int64}};
}

void ArgExtreme::reference(const Call& call) const {
  run_on_host(*this, call);
}

std::string TopK::attributes() const {
  return concat("k=", k_, ", axis=", options_.axis, ", largest=", options_.largest);
}

Types TopK::infer(const Types& inputs) const {
  require_numeric("the input", inputs[0].dtype);
  if (const Index length = split_at(inputs[0].shape, options_.axis).length; k_ < 0 || k_ > length) {
    throw Error(
        concat("k is ", k_, ", but must be from 0 to ", length, ", the length of the axis"));
  }
  const Shape shape = with_axis_length(inputs[0].shape, options_.axis, k_);
  return {{shape, inputs[0].dtype}, {shape, DType::int64}};
}

void TopK::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors TopK::backward(const Backward& pass) const {
  return {scatter_along(full_like(pass.x(), 0), pass.outputs[1], pass.dy(), options_.axis)};
}

}  // namespace oprt::ops

namespace oprt {

Tensor argmax(const Tensor& x, const ArgOptions& options) {
  return invoke<ops::ArgExtreme>({x}, true, options);
}

Tensor argmin(const Tensor& x, const ArgOptions& options) {
  return invoke<ops::ArgExtreme>({x}, false, options);
}

Ranking top_k(const Tensor& x, std::int64_t k, const TopKOptions& options) {
  const Tensors outputs = invoke_all<ops::TopK>({x}, k, options);
  return {outputs[0], outputs[1]};
}

}  // namespace oprt
