// SPDX-License-Identifier: Apache-2.0
#include "ops/normalize.h"

#include <array>

#include "ops/checks.h"

namespace oprt::ops {

void require_per_channel(const Types& inputs, Index channels) {
  constexpr std::array names{"gamma", "beta", "mean", "variance"};
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    require_shape(names.at(i - 1), inputs[i].shape, {channels});
  }
}

Types with_statistics(const TensorType& x, const Shape& statistics) {
  const DType dtype = x.dtype == DType::float16 ? DType::float32 : x.dtype;
  return {x, {statistics, dtype}, {statistics, dtype}};
}

Tensors norm_backward_inputs(const Backward& pass, const Tensor& mean, const Tensor& variance) {
  return {pass.x(), pass.inputs[1], mean, variance, pass.dy()};
}

Types norm_gradient_types(const Types& inputs) {
  return {inputs[0], inputs[1], inputs[1]};
}

}  // namespace oprt::ops
