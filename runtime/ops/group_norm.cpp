// SPDX-License-Identifier: Apache-2.0
#include "ops/group_norm.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/normalization.h"
#include "ops/checks.h"

namespace oprt::ops {

NormGeometry GroupNormAttributes::geometry(const Call& call) const {
  AxisSplit split = split_at(call.input_shape(), 1);
  const Index count = groups_.value_or(split.length);
  const Index size = groups_ ? split.length / count : 1;
  if (call.input_shape(1)[0] == split.length) return {split, NormSets::groups, count, size};
  split.length = count;
  split.inner *= size;
  return {split, NormSets::groups, count, 1};
}

std::string GroupNormAttributes::attributes() const {
  return concat(groups_ ? concat("groups=", *groups_, " ") : "", "epsilon=", epsilon_);
}

Types GroupNorm::infer(const Types& inputs) const {
  require_floating(inputs);
  require_not_negative("epsilon", epsilon());
  const AxisSplit split = split_at(inputs[0].shape, 1);
  const Index count = groups().value_or(split.length);
  if (groups()) {
    require_at_least("groups", count, 1);
    if (split.length % count != 0 || split.length < count) {
      throw Error(concat(split.length, " channels do not divide into ", count, " groups"));
    }
  }
  require_per_channel(inputs, inputs[1].shape == Shape{count} ? count : split.length);
  return with_statistics(inputs[0], {split.outer, count});
}

void GroupNorm::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors GroupNorm::backward(const Backward& pass) const {
  return invoke_all<GroupNormBackward>(norm_backward_inputs(pass, pass.outputs[1], pass.outputs[2]),
                                       groups(), epsilon());
}

void GroupNormBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::instance_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                                 const InstanceNormOptions& options) {
  return invoke<ops::GroupNorm>({x, gamma, beta}, std::nullopt, options.epsilon);
}

oprt::Tensor oprt::group_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                              const GroupNormOptions& options) {
  return invoke<ops::GroupNorm>({x, gamma, beta}, options.groups, options.epsilon);
}
