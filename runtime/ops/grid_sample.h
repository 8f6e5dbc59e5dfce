// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/grid_geometry.h"
#include "ops/rounding.h"

// The tolerances here hold for a kernel that finds its positions in double.

namespace oprt::ops {

class GridSampleAttributes : public Operator {
 public:
  GridSampleAttributes(std::string_view name, const GridSampleOptions& options)
      : Operator(name), options_(options) {}

  const GridSampleOptions& options() const { return options_; }
  GridGeometry geometry(const Call& call) const;

  std::string attributes() const override;

 private:
  GridSampleOptions options_;
};

/// Inputs: x, grid.
class GridSample final : public GridSampleAttributes {
 public:
  explicit GridSample(const GridSampleOptions& options)
      : GridSampleAttributes("grid_sample", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const GridGeometry g = geometry(run.call());
    const Reader x = run.input(0);
    const Reader grid = run.input(1);
    const Writer y = run.output();
    run.for_each(g.batch * g.points, 60 + 30 * g.channels, [=] OPRT_PORTABLE(Index point) {
      const GridPatch patch = g.patch(grid[2 * point], grid[2 * point + 1]);
      const Index first = point / g.points * g.channels;
      for (Index plane = first; plane < first + g.channels; ++plane) {
        Sum sum;
        patch.for_each([&](Index pixel, double weight, double /*across*/, double /*down*/) {
          sum.add(weight * x[plane * g.pixels() + pixel]);
        });
        y.set(plane * g.points + point % g.points, sum.value, sum.tolerance());
      }
    });
  }
};

/// Inputs: x, grid, dy. Gives the gradient of x.
class GridSampleBackwardImage final : public GridSampleAttributes {
 public:
  explicit GridSampleBackwardImage(const GridSampleOptions& options)
      : GridSampleAttributes("grid_sample_backward", options) {}

  Types infer(const Types& inputs) const override { return {inputs[0]}; }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const GridGeometry g = geometry(run.call());
    const Reader grid = run.input(1);
    const Reader dy = run.input(2);
    const Writer dx = run.output();
    auto* const all_sums = run.template scratch<Sum>(g.batch * g.channels * g.pixels());
    // Any point may read any pixel, so a plane is the least that one task can own.
    run.for_each(g.batch * g.channels, 90 * g.points, [=] OPRT_PORTABLE(Index plane) {
      Sum* const sums = all_sums + plane * g.pixels();
      for (Index i = 0; i < g.pixels(); ++i) sums[i] = {};
      const Index first = plane / g.channels * g.points;
      for (Index p = 0; p < g.points; ++p) {
        const double gradient = dy[plane * g.points + p];
        g.patch(grid[2 * (first + p)], grid[2 * (first + p) + 1])
            .for_each([&](Index pixel, double weight, double /*across*/, double /*down*/) {
              sums[pixel].add(weight * gradient);
            });
      }
      for (Index i = 0; i < g.pixels(); ++i) {
        dx.set(plane * g.pixels() + i, sums[i].value, sums[i].tolerance());
      }
    });
  }
};

/// Inputs: x, grid, dy. Gives the gradient of the grid.
class GridSampleBackwardGrid final : public GridSampleAttributes {
 public:
  explicit GridSampleBackwardGrid(const GridSampleOptions& options)
      : GridSampleAttributes("grid_sample_backward", options) {}

  Types infer(const Types& inputs) const override { return {inputs[1]}; }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const GridGeometry g = geometry(run.call());
    const Reader x = run.input(0);
    const Reader grid = run.input(1);
    const Reader dy = run.input(2);
    const Writer d_grid = run.output();
    run.for_each(g.batch * g.points, 60 + 40 * g.channels, [=] OPRT_PORTABLE(Index point) {
      const GridPatch patch = g.patch(grid[2 * point], grid[2 * point + 1]);
      const Index first = point / g.points * g.channels;
      Sum d_across;
      Sum d_down;
      for (Index plane = first; plane < first + g.channels; ++plane) {
        const double gradient = dy[plane * g.points + point % g.points];
        patch.for_each([&](Index pixel, double /*weight*/, double across, double down) {
          const double product = gradient * x[plane * g.pixels() + pixel];
          d_across.add(across * product);
          d_down.add(down * product);
        });
      }
      d_grid.set(2 * point, d_across.value, d_across.tolerance());
      d_grid.set(2 * point + 1, d_down.value, d_down.tolerance());
    });
  }
};

}  // namespace oprt::ops
