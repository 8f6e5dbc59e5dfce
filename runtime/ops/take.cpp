// SPDX-License-Identifier: Apache-2.0
#include "ops/take.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/index.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string TakeAttributes::attributes() const {
  return concat("axis=", axis_);
}

Types Take::infer(const Types& inputs) const {
  require_numeric("the tensor of indices", inputs[1].dtype);
  const Shape& x = inputs[0].shape;
  const Index* const replaced = x.begin() + resolve_axis(x, axis());
  std::vector<Index> lengths(x.begin(), replaced);
  lengths.insert(lengths.end(), inputs[1].shape.begin(), inputs[1].shape.end());
  lengths.insert(lengths.end(), replaced + 1, x.end());
  return {{Shape(lengths), inputs[0].dtype}};
}

void Take::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Take::backward(const Backward& pass) const {
  if (!pass.wants(0)) return {};
  return {invoke<TakeBackward>({pass.dy(), pass.inputs[1]}, axis(), bounds(), pass.x().shape())};
}

Types TakeBackward::infer(const Types& inputs) const {
  return {{x_, inputs[0].dtype}};
}

void TakeBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::take(const Tensor& x, const Tensor& indices, std::int64_t axis) {
  return invoke<ops::Take>({x, indices}, axis, ops::Bounds::check);
}

oprt::Tensor oprt::embedding(const Tensor& indices, const Tensor& weight) {
  return compose("embedding", {indices, weight}, [&] {
    if (weight.shape().rank() != 2) {
      throw Error(concat("the weight is ", weight.shape(), ", but must be (words, features)"));
    }
    return invoke<ops::Take>({weight, indices}, 0, ops::Bounds::clamp);
  });
}
