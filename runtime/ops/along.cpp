// SPDX-License-Identifier: Apache-2.0
#include "ops/along.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string AlongAttributes::attributes() const {
  return concat("axis=", axis_);
}

void AlongAttributes::require_fitting_indices(const Types& inputs) const {
  require_numeric("the tensor of indices", inputs[1].dtype);
  const Shape& x = inputs[0].shape;
  const Shape& indices = inputs[1].shape;
  const std::size_t along = resolve_axis(x, axis_);
  if (indices.rank() != x.rank()) {
    throw Error(concat("the indices are ", indices, ", but must have as many axes as ", x));
  }
  for (std::size_t axis = 0; axis < x.rank(); ++axis) {
    if (axis == along || indices[axis] <= x[axis]) continue;
    throw Error(
        concat("the indices are ", indices, ", which is longer than ", x, " on axis ", axis));
  }
}

Strides AlongAttributes::line_strides(const Call& call) const {
  const Shape& indices = call.input_shape(1);
  auto steps = row_major_steps(call.input_shape(0));
  steps[resolve_axis(indices, axis_)] = 0;
  Strides strides;
  for (std::size_t axis = 0; axis < indices.rank(); ++axis)
    strides.push(indices[axis], steps[axis]);
  return strides;
}

Types TakeAlong::infer(const Types& inputs) const {
  require_fitting_indices(inputs);
  return {{inputs[1].shape, inputs[0].dtype}};
}

void TakeAlong::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors TakeAlong::backward(const Backward& pass) const {
  if (!pass.wants(0)) return {};
  return {
      scatter_along(full_like(pass.x(), 0), pass.inputs[1], pass.dy(), axis(), ScatterKind::add)};
}

Types ScatterAlong::infer(const Types& inputs) const {
  require_fitting_indices(inputs);
  require_shape("the tensor of updates", inputs[2].shape, inputs[1].shape);
  if (inputs[2].dtype != inputs[0].dtype) {
    throw Error(concat("the updates are ", inputs[2].dtype, ", but must be ", inputs[0].dtype,
                       " like the input"));
  }
  if (kind_ == ScatterKind::add) require_numeric("the input", inputs[0].dtype);
  return {inputs[0]};
}

void ScatterAlong::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors ScatterAlong::backward(const Backward& pass) const {
  const Tensor& indices = pass.inputs[1];
  const bool adds = kind_ == ScatterKind::add;
  Tensors gradients(3);
  if (pass.wants(0)) {
    gradients[0] =
        adds ? pass.dy() : scatter_along(pass.dy(), indices, full_like(pass.inputs[2], 0), axis());
  }
  if (pass.wants(2)) {
    gradients[2] = adds ? take_along(pass.dy(), indices, axis())
                        : invoke<ScatterAlongBackward>({pass.dy(), indices}, axis());
  }
  return gradients;
}

Types ScatterAlongBackward::infer(const Types& inputs) const {
  return {{inputs[1].shape, inputs[0].dtype}};
}

void ScatterAlongBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::take_along(const Tensor& x, const Tensor& indices, std::int64_t axis) {
  return invoke<ops::TakeAlong>({x, indices}, axis);
}

oprt::Tensor oprt::scatter_along(const Tensor& x, const Tensor& indices, const Tensor& updates,
                                 std::int64_t axis, ScatterKind kind) {
  return invoke<ops::ScatterAlong>({x, indices, updates}, axis, kind);
}
