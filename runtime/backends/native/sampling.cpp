// SPDX-License-Identifier: Apache-2.0
// The spatial transformer: an affine grid, and bilinear sampling with zeros outside.
#include <algorithm>

#include "backends/native/kernels.h"
#include "ops/affine_grid.h"
#include "ops/grid_sample.h"

namespace oprt::native {
namespace {

/// Calls `visit(sample, start in the grid, y, xs)` for each row of the grids, sample by sample.
template <class Visit>
void for_each_row(Index samples, const ops::AffineTarget& g, const Visit& visit) {
  parallel_for(samples, 4 * g.points(), [&](Index begin, Index end) {
    const Block room(g.width * sizeof(double));
    const std::span xs(room.get<double>(), g.width);
    for (Index i = 0; i < g.width; ++i) xs[i] = g.component(i, 0);
    for (Index n = begin; n < end; ++n) {
      for (Index row = 0; row < g.height; ++row) {
        visit(n, 2 * (n * g.height + row) * g.width, g.component(row * g.width, 1), xs);
      }
    }
  });
}

bool make_grid(const ops::AffineGrid& op, const Call& call) {
  if (!call.is_float32()) return false;
  const float* const matrices = call.input().data();
  float* const grid = call.output().data();
  for_each_row(call.output_shape()[0], op.target(),
               [&](Index n, Index at, double y, std::span<const double> xs) {
                 std::array<double, 6> m{};
                 std::copy_n(matrices + 6 * n, 6, m.begin());
                 for (const double x : xs) {
                   grid[at++] = static_cast<float>(m[0] * x + m[1] * y + m[2]);
                   grid[at++] = static_cast<float>(m[3] * x + m[4] * y + m[5]);
                 }
               });
  return true;
}

bool make_grid_backward(const ops::AffineGridBackward& /*op*/, const Call& call) {
  if (!call.is_float32()) return false;
  const Shape& shape = call.input_shape(1);
  const float* const d_grid = call.input(1).data();
  std::vector<double> totals(6 * shape[0]);
  for_each_row(shape[0], {shape[1], shape[2]},
               [&](Index n, Index at, double y, std::span<const double> xs) {
                 std::array<double, 2> plain{};
                 std::array<double, 2> by_x{};
                 for (const double x : xs) {
                   for (int k = 0; k < 2; ++k, ++at) {
                     plain[k] += d_grid[at];
                     by_x[k] += d_grid[at] * x;
                   }
                 }
                 for (Index k = 0; k < 2; ++k) {
                   totals[6 * n + 3 * k] += by_x[k];
                   totals[6 * n + 3 * k + 1] += plain[k] * y;
                   totals[6 * n + 3 * k + 2] += plain[k];
                 }
               });
  std::ranges::transform(totals, call.output().begin(),
                         [](double sum) { return static_cast<float>(sum); });
  return true;
}

/// Calls `visit(sample, point, taps)` for each point of the grid, where
/// `taps(v)` is like GridPatch::for_each. A task has whole samples, and calls `start(sample)`
/// first.
template <class Start, class Visit>
bool for_each_point(const ops::GridSampleAttributes& op, const Call& call, const Start& start,
                    const Visit& visit) {
  if (op.options().interpolation != Interpolation::linear ||
      op.options().outside != Outside::zeros) {
    return false;
  }
  const ops::GridGeometry g = op.geometry(call);
  const float* const grid = call.input(1).data();
  const Index width = g.across.length;
  const auto right = static_cast<double>(width - 1);
  const auto bottom = static_cast<double>(g.down.length - 1);
  const double across = g.across.scale();
  const double down = g.down.scale();
  const auto visit_point = [&](Index n, Index p, const float* at) {
    const double x = at[0] * across + right / 2;
    const double y = at[1] * down + bottom / 2;
    if (x >= 0 && x < right && y >= 0 && y < bottom) {
      const auto column = static_cast<Index>(x);
      const auto row = static_cast<Index>(y);
      const double u = x - static_cast<double>(column);
      const double v = y - static_cast<double>(row);
      visit(n, p, [=, pixel = row * width + column](const auto& tap) {
        tap(pixel, (1 - u) * (1 - v), -(1 - v) * across, -(1 - u) * down);
        tap(pixel + 1, u * (1 - v), (1 - v) * across, -u * down);
        tap(pixel + width, (1 - u) * v, -v * across, (1 - u) * down);
        tap(pixel + width + 1, u * v, v * across, u * down);
      });
    } else {
      const ops::GridPatch patch = g.patch(at[0], at[1]);
      visit(n, p, [&](const auto& tap) { patch.for_each(tap); });
    }
  };
  parallel_for(g.batch, 10 * g.points * g.channels, [&](Index begin, Index end) {
    for (Index n = begin; n < end; ++n) {
      start(n);
      for (Index p = 0; p < g.points; ++p) visit_point(n, p, grid + 2 * (n * g.points + p));
    }
  });
  return true;
}

bool sample(const ops::GridSample& op, const Call& call) {
  if (!call.is_float32()) return false;
  const ops::GridGeometry g = op.geometry(call);
  const float* const x = call.input().data();
  float* const y = call.output().data();
  return for_each_point(
      op, call, [](Index /*n*/) {},
      [=](Index n, Index p, const auto& taps) {
        for (Index plane = n * g.channels; plane < (n + 1) * g.channels; ++plane) {
          double sum = 0;
          taps([&](Index pixel, double weight, double /*across*/, double /*down*/) {
            sum += weight * x[plane * g.pixels() + pixel];
          });
          y[plane * g.points + p] = static_cast<float>(sum);
        }
      });
}

bool image_gradient(const ops::GridSampleBackwardImage& op, const Call& call) {
  if (!call.is_float32()) return false;
  const ops::GridGeometry g = op.geometry(call);
  const float* const dy = call.input(2).data();
  float* const dx = call.output().data();
  const Index size = g.channels * g.pixels();
  const auto clear = [=](Index n) { std::fill_n(dx + n * size, size, 0.0F); };
  return for_each_point(op, call, clear, [=](Index n, Index p, const auto& taps) {
    for (Index plane = n * g.channels; plane < (n + 1) * g.channels; ++plane) {
      const double gradient = dy[plane * g.points + p];
      taps([&](Index pixel, double weight, double /*across*/, double /*down*/) {
        dx[plane * g.pixels() + pixel] += static_cast<float>(weight * gradient);
      });
    }
  });
}

bool grid_gradient(const ops::GridSampleBackwardGrid& op, const Call& call) {
  if (!call.is_float32()) return false;
  const ops::GridGeometry g = op.geometry(call);
  const float* const x = call.input().data();
  const float* const dy = call.input(2).data();
  float* const d_grid = call.output().data();
  return for_each_point(
      op, call, [](Index /*n*/) {},
      [=](Index n, Index p, const auto& taps) {
        double d_across = 0;
        double d_down = 0;
        taps([&](Index pixel, double /*weight*/, double across, double down) {
          double sum = 0;
          for (Index plane = n * g.channels; plane < (n + 1) * g.channels; ++plane) {
            sum += double{dy[plane * g.points + p]} * x[plane * g.pixels() + pixel];
          }
          d_across += across * sum;
          d_down += down * sum;
        });
        d_grid[2 * (n * g.points + p)] = static_cast<float>(d_across);
        d_grid[2 * (n * g.points + p) + 1] = static_cast<float>(d_down);
      });
}

}  // namespace

Kernels sampling_kernels() {
  return {kernel<ops::AffineGrid, make_grid>(),
          kernel<ops::AffineGridBackward, make_grid_backward>(), kernel<ops::GridSample, sample>(),
          kernel<ops::GridSampleBackwardImage, image_gradient>(),
          kernel<ops::GridSampleBackwardGrid, grid_gradient>()};
}

}  // namespace oprt::native
