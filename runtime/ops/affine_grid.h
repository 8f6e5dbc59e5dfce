// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/rounding.h"

namespace oprt::ops {

/// The points of a target image, from -1 to 1 on both axes.
struct AffineTarget {
  Index height;
  Index width;

  OPRT_PORTABLE Index points() const { return height * width; }

  /// Element `k` of (x, y, 1).
  OPRT_PORTABLE double component(Index point, Index k) const {
    if (k == 2) return 1;
    const Index last = (k == 0 ? width : height) - 1;
    const Index place = k == 0 ? point % width : point / width;
    return last == 0 ? -1 : static_cast<double>(2 * place - last) / static_cast<double>(last);
  }
};

/// From matrices (N, 6) to a grid (N, height, width, 2). For float16, which could not tell the
/// pixels of a large image apart, the grid is float32.
class AffineGrid final : public Operator {
 public:
  explicit AffineGrid(const AffineTarget& target) : Operator("affine_grid"), target_(target) {}

  const AffineTarget& target() const { return target_; }

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const AffineTarget g = target_;
    const Reader transform = run.input();
    const Writer grid = run.output();
    run.for_each(run.call().output_shape().elements(), 40, [=] OPRT_PORTABLE(Index i) {
      const Index point = i / 2 % g.points();
      const Index row = i / 2 / g.points() * 6 + i % 2 * 3;
      Sum sum;
      for (Index k = 0; k < 3; ++k) sum.add(transform[row + k] * g.component(point, k));
      grid.set(i, sum.value, sum.tolerance());
    });
  }

 private:
  AffineTarget target_;
};

/// Inputs: the matrices, and the gradient of the grid.
class AffineGridBackward final : public Operator {
 public:
  AffineGridBackward() : Operator("affine_grid_backward") {}

  Types infer(const Types& inputs) const override { return {inputs[0]}; }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Shape& shape = run.call().input_shape(1);
    const AffineTarget g{shape[1], shape[2]};
    const Reader d_grid = run.input(1);
    const Writer d_transform = run.output();
    run.for_each(6 * shape[0], 20 * g.points(), [=] OPRT_PORTABLE(Index i) {
      const Index first = i / 6 * 2 * g.points() + i % 6 / 3;
      Sum sum;
      for (Index p = 0; p < g.points(); ++p) sum.add(d_grid[first + 2 * p] * g.component(p, i % 3));
      d_transform.set(i, sum.value, sum.tolerance());
    });
  }
};

}  // namespace oprt::ops
