// SPDX-License-Identifier: Apache-2.0
#include "ops/pad.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/axes.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string Pad::attributes() const {
  return concat("axis=", padding_.axis, ", before=", padding_.before, ", after=", padding_.after);
}

Types Pad::infer(const Types& inputs) const {
  const auto& [axis, before, after, mode, value] = padding_;
  const Index length = split_at(inputs[0].shape, axis).length;
  if (before < -length || after < -length || checked_sum(before, after) < -length) {
    throw Error(concat("padding of ", before, " and ", after, " cuts more than the ", length,
                       " of axis ", axis));
  }
  const Index padded = checked_sum(length, before + after);
  if (length == 0 && padded > 0 && mode != PadMode::constant) {
    throw Error(concat("axis ", axis, " is empty, so it can only be padded with a constant"));
  }
  return {{with_axis_length(inputs[0].shape, axis, padded), inputs[0].dtype}};
}

void Pad::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Pad::backward(const Backward& pass) const {
  return {invoke<PadBackward>({pass.dy()}, padding_, pass.x().shape())};
}

Types PadBackward::infer(const Types& inputs) const {
  return {{x_, inputs[0].dtype}};
}

void PadBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::pad(const Tensor& x, const PadOptions& options) {
  return compose("pad", {x}, [&] {
    const std::vector<Index>& before = options.before;
    const std::vector<Index>& after = options.after.empty() ? before : options.after;
    ops::require_one_per_axis("before", before, x.shape());
    ops::require_one_per_axis("after", after, x.shape());
    Tensor y;
    // From the last axis, whose slices are slowest to copy, while the tensor is still smallest.
    for (Index axis = std::ssize(before) - 1; axis >= 0; --axis) {
      if (before[axis] == 0 && after[axis] == 0) continue;
      y = invoke<ops::Pad>({y.defined() ? y : x}, ops::AxisPadding{axis, before[axis], after[axis],
                                                                   options.mode, options.value});
    }
    return y.defined() ? y : reshape_like(x, x);
  });
}
