// SPDX-License-Identifier: Apache-2.0
// By products. For one displacement, the sum over the channels is a plane, and each output is a
// window of that.
#include "ops/correlation.h"

#include <algorithm>

#include "backends/native/kernels.h"
#include "backends/native/runs.h"

namespace oprt::native {
namespace {

using ops::CorrelationGeometry;
using ops::Pixel;

/// Calls `visit(in a, in b, length)` for each row of a plane that has partners at this shift.
template <class Visit>
void for_each_overlap(const CorrelationGeometry& g, const Pixel& shift, const Visit& visit) {
  const Index left = std::max<Index>(-shift.column, 0);
  const Index length = g.width - std::abs(shift.column);
  const Index bottom = std::min(g.height, g.height - shift.row);
  for (Index row = std::max<Index>(-shift.row, 0); row < bottom && length > 0; ++row) {
    visit(row * g.width + left, (row + shift.row) * g.width + left + shift.column, length);
  }
}

/// Calls `visit(output, pixel)` for each pixel of each window of a plane.
template <class Visit>
void for_each_window(const CorrelationGeometry& g, const Visit& visit) {
  for (Index row = 0; row < g.rows; ++row) {
    for (Index column = 0; column < g.columns; ++column) {
      g.visit_window({g.window_start(row), g.window_start(column)}, [&](const Pixel& p) {
        visit(row * g.columns + column, p.row * g.width + p.column);
      });
    }
  }
}

bool correlate(const ops::Correlation& op, const Call& call) {
  if (!call.is_float32() || !op.options().multiply) return false;
  const CorrelationGeometry g = op.geometry(call.input_shape());
  const Index area = g.height * g.width;
  const float* const a = call.input(0).data();
  const float* const b = call.input(1).data();
  float* const y = call.output().data();
  const auto share = static_cast<float>(g.share);
  parallel_for(
      call.input_shape()[0] * g.displacements(), area * g.channels, [&](Index begin, Index end) {
        const Block room(area * sizeof(float));
        auto* const sums = room.get<float>();
        for (Index plane = begin; plane < end; ++plane) {
          std::fill_n(sums, area, 0.0F);
          for (Index c = 0; c < g.channels; ++c) {
            const Index first = (plane / g.displacements() * g.channels + c) * area;
            for_each_overlap(g, g.displacement(plane % g.displacements()),
                             [&](Index i, Index j, Index length) {
                               add_products(a + first + i, b + first + j, sums + i, length);
                             });
          }
          const std::span result(y + plane * g.rows * g.columns, g.rows * g.columns);
          std::ranges::fill(result, 0);
          for_each_window(g, [&](Index output, Index pixel) { result[output] += sums[pixel]; });
          for (float& value : result) value *= share;
        }
      });
  return true;
}

/// Adds one displacement's part to a sample's gradient. `weights` is that of its plane of sums.
void add_gradient(const CorrelationGeometry& g, Index displacement, bool of_a, const float* weights,
                  const float* other, float* dx) {
  for (Index c = 0; c < g.channels; ++c) {
    const Index first = c * g.height * g.width;
    for_each_overlap(g, g.displacement(displacement), [&](Index i, Index j, Index length) {
      add_products(weights + i, other + first + (of_a ? j : i), dx + first + (of_a ? i : j),
                   length);
    });
  }
}

bool correlate_backward(const ops::CorrelationBackward& op, const Call& call) {
  if (!call.is_float32() || !op.options().multiply) return false;
  const CorrelationGeometry g = op.geometry(call.input_shape());
  const Index area = g.height * g.width;
  const Index size = g.channels * area;
  const float* const other = call.input(1 - op.operand()).data();
  const float* const dy = call.input(2).data();
  float* const dx = call.output().data();
  const auto share = static_cast<float>(g.share);
  parallel_for(call.input_shape()[0], size * g.displacements(), [&](Index begin, Index end) {
    const Block room(area * sizeof(float));
    auto* const weights = room.get<float>();
    std::fill(dx + begin * size, dx + end * size, 0.0F);
    for (Index plane = begin * g.displacements(); plane < end * g.displacements(); ++plane) {
      const float* const given = dy + plane * g.rows * g.columns;
      std::fill_n(weights, area, 0.0F);
      for_each_window(g,
                      [&](Index output, Index pixel) { weights[pixel] += given[output] * share; });
      const Index first = plane / g.displacements() * size;
      add_gradient(g, plane % g.displacements(), op.operand() == 0, weights, other + first,
                   dx + first);
    }
  });
  return true;
}

}  // namespace

Kernels correlation_kernels() {
  return {kernel<ops::Correlation, correlate>(),
          kernel<ops::CorrelationBackward, correlate_backward>()};
}

}  // namespace oprt::native
