// SPDX-License-Identifier: Apache-2.0
#include "ops/grid_sample.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/enum_name.h"

namespace oprt::ops {

GridGeometry GridSampleAttributes::geometry(const Call& call) const {
  const Shape& x = call.input_shape(0);
  const Shape& grid = call.input_shape(1);
  return {.batch = x[0],
          .channels = x[1],
          .points = grid[1] * grid[2],
          .across = {x[3], options_},
          .down = {x[2], options_}};
}

std::string GridSampleAttributes::attributes() const {
  return concat("interpolation=", enum_name(options_.interpolation, {"nearest", "linear", "cubic"}),
                " outside=", enum_name(options_.outside, {"zeros", "border", "reflection"}),
                " align_corners=", options_.align_corners);
}

Types GridSample::infer(const Types& inputs) const {
  const DType dtype = require_floating({inputs[0]});
  if (!is_floating(inputs[1].dtype)) {
    throw Error(concat("grid is ", inputs[1].dtype, ", but must be float32, float64 or float16"));
  }
  require_enumerator("interpolation", options().interpolation, Interpolation::cubic);
  require_enumerator("outside", options().outside, Outside::reflection);
  const Shape& x = inputs[0].shape;
  const Shape& grid = inputs[1].shape;
  if (x.rank() != 4 || x[2] == 0 || x[3] == 0) {
    throw Error(concat("x is ", x, ", but must be (N, C, H, W), with a pixel at least"));
  }
  if (grid.rank() != 4 || grid[0] != x[0] || grid[3] != 2) {
    throw Error(concat("grid is ", grid, ", but must be (", x[0], ", rows, columns, 2)"));
  }
  return {{{x[0], x[1], grid[1], grid[2]}, dtype}};
}

void GridSample::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors GridSample::backward(const Backward& pass) const {
  const Tensors inputs{pass.x(), pass.inputs[1], pass.dy()};
  return {pass.wants(0) ? invoke<GridSampleBackwardImage>(inputs, options()) : Tensor(),
          pass.wants(1) ? invoke<GridSampleBackwardGrid>(inputs, options()) : Tensor()};
}

void GridSampleBackwardImage::reference(const Call& call) const {
  run_on_host(*this, call);
}

void GridSampleBackwardGrid::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::grid_sample(const Tensor& x, const Tensor& grid,
                               const GridSampleOptions& options) {
  return invoke<ops::GridSample>({x, grid}, options);
}
