// SPDX-License-Identifier: Apache-2.0
#include "ops/labels.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/reduce.h"
#include "ops/axes.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string Labelled::attributes() const {
  return ignored_ ? concat("ignore_label=", *ignored_) : "";
}

void Labelled::require_no_alarm(const std::optional<double>& raised, Index classes) {
  if (raised) throw Error(concat("label ", *raised, " is not one of the ", classes, " classes"));
}

Types PickLabelled::infer(const Types& inputs) const {
  require_floating({inputs[0]});
  require_numeric("labels", inputs[1].dtype);
  const Shape& x = inputs[0].shape;
  require_at_least("the rank of input 1", static_cast<Index>(x.rank()), 1);
  if (x.rank() > 1) require_shape("labels", inputs[1].shape, without_axes(x, AxisSet().set(1)));
  return {{inputs[1].shape, inputs[0].dtype}};
}

void PickLabelled::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors PickLabelled::backward(const Backward& pass) const {
  if (!pass.wants(0)) return {};
  const Shape& x = pass.x().shape();
  const bool is_shared = x.rank() == 1;
  const Tensor spread = invoke<SpreadLabelled>({pass.dy(), pass.inputs[1]}, ignored(),
                                               Spread{.classes = x[is_shared ? 0 : 1]});
  if (!is_shared) return {spread};
  Axes label_axes{0};
  for (std::size_t axis = 2; axis < spread.shape().rank(); ++axis) {
    label_axes.push_back(static_cast<Index>(axis));
  }
  return {sum(spread, {.axes = label_axes})};
}

Types SpreadLabelled::infer(const Types& inputs) const {
  if (inputs.size() > 2) return {inputs[2]};
  require_floating({inputs[0]});
  require_numeric("labels", inputs[1].dtype);
  const Shape& x = inputs[0].shape;
  require_shape("labels", inputs[1].shape, x);
  require_at_least("the rank of labels", static_cast<Index>(x.rank()), 1);
  std::vector<Index> lengths(x.begin(), x.end());
  lengths.insert(lengths.begin() + 1, spread_.classes);
  return {{Shape(lengths), inputs[0].dtype}};
}

void SpreadLabelled::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensor is_counted(const Tensor& labels, Index ignored) {
  return not_equal(cast(labels, DType::int64), Tensor::from<Index>({}, {ignored}));
}

}  // namespace oprt::ops
