// SPDX-License-Identifier: Apache-2.0
#include "ops/strided_copy.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"
#include "ops/reshape.h"

namespace oprt::ops {

std::string StridedAttributes::attributes() const {
  const auto rank = static_cast<std::size_t>(strides_.rank);
  return concat("start=", strides_.start, ", lengths=", std::span(strides_.lengths).first(rank),
                ", steps=", std::span(strides_.steps).first(rank));
}

Types StridedAttributes::infer(const Types& inputs) const {
  require_shape("the input", inputs[0].shape, from_);
  return {{to_, inputs[0].dtype}};
}

void StridedCopy::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors StridedCopy::backward(const Backward& pass) const {
  if (pass.y().shape().elements() == 0) return {};
  const Strides& all = strides();
  Strides moving{.start = all.start};
  Axes repeating;
  for (int axis = 0; axis < all.rank; ++axis) {
    if (all.steps[axis] == 0) {
      repeating.push_back(axis);
    } else {
      moving.push(all.lengths[axis], all.steps[axis]);
    }
  }
  const Shape& shape = pass.x().shape();
  Tensor dy = pass.dy();
  if (!repeating.empty()) {
    const std::vector<Index> lengths(all.lengths.begin(), all.lengths.begin() + all.rank);
    dy = sum(reshape(dy, lengths), {.axes = repeating});
  }
  if (moving.is_identity() && moving.count() == shape.elements()) {
    return {invoke<Reshape>({dy}, shape)};
  }
  return {invoke<StridedCopyBackward>({dy}, dy.shape(), shape, moving)};
}

void StridedCopyBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensor strided_copy(const Tensor& x, const Shape& shape, const Strides& strides) {
  if (strides.is_identity() && shape.elements() == x.shape().elements()) {
    return invoke<Reshape>({x}, shape);
  }
  return invoke<StridedCopy>({x}, x.shape(), shape, strides);
}

}  // namespace oprt::ops
