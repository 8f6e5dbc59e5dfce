// SPDX-License-Identifier: Apache-2.0
#include "ops/affine_grid.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/image.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string AffineGrid::attributes() const {
  return concat("height=", target_.height, " width=", target_.width);
}

Types AffineGrid::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  require_at_least("height", target_.height, 1);
  require_at_least("width", target_.width, 1);
  return {{{inputs[0].shape[0], target_.height, target_.width, 2},
           dtype == DType::float16 ? DType::float32 : dtype}};
}

void AffineGrid::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors AffineGrid::backward(const Backward& pass) const {
  return {invoke<AffineGridBackward>({pass.x(), pass.dy()})};
}

void AffineGridBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::spatial_transformer(const Tensor& x, const Tensor& transform,
                                       std::int64_t height, std::int64_t width) {
  return compose("spatial_transformer", {x, transform}, [&] {
    ops::require_floating({{x.shape(), x.dtype()}, {transform.shape(), transform.dtype()}});
    if (x.shape().rank() != 4)
      throw Error(concat("x is ", x.shape(), ", but must be (N, C, H, W)"));
    ops::require_shape("transform", transform.shape(), {x.shape()[0], 6});
    const Tensor grid = invoke<ops::AffineGrid>({transform}, ops::AffineTarget{height, width});
    return grid_sample(x, grid, {.align_corners = true});
  });
}
