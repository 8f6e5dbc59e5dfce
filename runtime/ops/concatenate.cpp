// SPDX-License-Identifier: Apache-2.0
#include "ops/concatenate.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string Concatenate::attributes() const {
  return concat("axis=", axis_);
}

Types Concatenate::infer(const Types& inputs) const {
  if (inputs.empty()) throw Error("there is nothing to join");
  const Shape& first = inputs[0].shape;
  const std::size_t along = resolve_axis(first, axis_);
  Index total = 0;
  for (const TensorType& part : inputs) {
    if (part.shape.rank() != first.rank() ||
        with_axis_length(part.shape, axis_, 0) != with_axis_length(first, axis_, 0)) {
      throw Error(
          concat("shapes ", first, " and ", part.shape, " may differ only on axis ", along));
    }
    total = checked_sum(total, part.shape[along]);
  }
  return {{with_axis_length(first, axis_, total), require_one_type(inputs)}};
}

void Concatenate::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Concatenate::backward(const Backward& pass) const {
  Tensors gradients(pass.inputs.size());
  Index begin = 0;
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    const Index end = begin + split_at(pass.inputs[i].shape(), axis_).length;
    if (pass.wants(i)) gradients[i] = slice(pass.dy(), {{axis_, begin, end}});
    begin = end;
  }
  return gradients;
}

}  // namespace oprt::ops

namespace oprt {

Tensor concatenate(const std::vector<Tensor>& parts, std::int64_t axis) {
  return invoke<ops::Concatenate>(parts, axis);
}

Tensor stack(const std::vector<Tensor>& parts, std::int64_t axis) {
  return compose("stack", parts, [&] {
    Tensors layers;
    layers.reserve(parts.size());
    for (const Tensor& part : parts) {
      ops::require_shape("a part", part.shape(), parts.front().shape());
      layers.push_back(unsqueeze(part, {axis}));
    }
    return concatenate(layers, axis);
  });
}

std::vector<Tensor> split(const Tensor& x, const std::vector<std::int64_t>& lengths,
                          std::int64_t axis) {
  return compose("split", {x}, [&] {
    std::vector<Range> ranges;
    Index total = 0;
    for (const Index length : lengths) {
      ops::require_at_least("a length", length, 0);
      ranges.push_back({axis, total, ops::checked_sum(total, length)});
      total += length;
    }
    if (const Index whole = ops::split_at(x.shape(), axis).length; total != whole) {
      throw Error(concat("lengths ", lengths, " do not add up to the ", whole, " of axis ", axis));
    }
    Tensors parts;
    parts.reserve(ranges.size());
    for (const Range& range : ranges) parts.push_back(slice(x, {range}));
    return parts;
  });
}

}  // namespace oprt
