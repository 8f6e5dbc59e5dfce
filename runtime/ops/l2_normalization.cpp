// SPDX-License-Identifier: Apache-2.0
#include "ops/l2_normalization.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/enum_name.h"

namespace oprt::ops {

AxisSplit L2NormalizationAttributes::geometry(const Shape& x) const {
  const AxisSplit split = split_at(x, 1);
  switch (options_.mode) {
    case L2Mode::instance:
      return {split.outer, split.length * split.inner, 1};
    case L2Mode::channel:
      return split;
    case L2Mode::spatial:
      return {split.outer * split.length, split.inner, 1};
  }
  throw Error(concat("there is no mode number ", static_cast<int>(options_.mode)));
}

std::string L2NormalizationAttributes::attributes() const {
  return concat("mode=", enum_name(options_.mode, {"instance", "channel", "spatial"}),
                " epsilon=", options_.epsilon);
}

Types L2NormalizationAttributes::infer(const Types& inputs) const {
  require_floating(inputs);
  require_not_negative("epsilon", options_.epsilon);
  geometry(inputs[0].shape);
  return {inputs[0]};
}

void L2Normalization::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors L2Normalization::backward(const Backward& pass) const {
  return {invoke<L2NormalizationBackward>({pass.x(), pass.dy()}, options())};
}

void L2NormalizationBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::l2_normalization(const Tensor& x, const L2NormalizationOptions& options) {
  return invoke<ops::L2Normalization>({x}, options);
}
