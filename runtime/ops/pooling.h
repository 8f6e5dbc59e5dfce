// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <utility>

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/quantize.h"
#include "ops/rounding.h"
#include "ops/windows.h"

namespace oprt::ops {

struct PoolingGeometry : Windows {
  PoolingKind kind = PoolingKind::max;
  bool count_padding = true;

  /// What the average at an output position divides by. What a last window has beyond the padding
  /// never counts.
  OPRT_PORTABLE double divisor(Index position) const {
    const Position at = output_point(position);
    const Index count =
        counted(depth, at.depth) * counted(rows, at.row) * counted(columns, at.column);
    return static_cast<double>(count > 0 ? count : 1);
  }

  /// The pixel of the first maximum, or of the first NaN, in a window on the plane at `start`.
  /// -1 if dilation puts every tap in the padding.
  OPRT_PORTABLE Index winner(const Reader& x, Index start, Index position) const {
    Index best = -1;
    double largest = 0;
    for_each_source(position, [&](Index /*tap*/, Index pixel) {
      const double value = x[start + pixel];
      if (best < 0 || (!(value <= largest) && !std::isnan(largest))) {
        best = pixel;
        largest = value;
      }
    });
    return best;
  }

 private:
  OPRT_PORTABLE Index counted(const Slide& slide, Index at) const {
    const Index start = slide.source(at, 0);
    const auto taps_before = [&](Index limit) {
      const Index taps = limit > start ? (limit - start - 1) / slide.dilation + 1 : 0;
      return taps < slide.window ? taps : slide.window;
    };
    if (count_padding) return taps_before(slide.input + slide.padding_end);
    return taps_before(slide.input) - taps_before(0);
  }
};

/// What pooling and its gradient share. The first input is the images.
class PoolingAttributes : public Operator {
 public:
  PoolingAttributes(std::string_view name, PoolingOptions options);

  const PoolingOptions& options() const { return options_; }
  PoolingGeometry geometry(const Call& call) const { return geometry(call.input_shape()); }
  PoolingGeometry geometry(const Shape& images) const;
  std::string attributes() const override;

 private:
  PoolingOptions options_;
  WindowSteps steps_;
};

/// Takes int8 and uint8 too, whose averages are rounded.
class Pooling final : public PoolingAttributes {
 public:
  explicit Pooling(PoolingOptions options) : PoolingAttributes("pooling", std::move(options)) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const PoolingGeometry g = geometry(run.call());
    const Reader x = run.input();
    const Writer y = run.output();
    const bool rounds = !is_floating(y.dtype);
    run.for_each(run.call().output_shape().elements(), 4 * g.taps(), [=] OPRT_PORTABLE(Index i) {
      const Index start = i / g.output_area() * g.input_area();
      const Index position = i % g.output_area();
      if (g.kind == PoolingKind::max) {
        const Index pixel = g.winner(x, start, position);
        y.set(i, pixel < 0 ? -HUGE_VAL : x[start + pixel]);
        return;
      }
      Sum sum;
      g.for_each_source(position, [&](Index /*tap*/, Index pixel) { sum.add(x[start + pixel]); });
      const double divisor = g.divisor(position);
      const double mean = sum.value / divisor;
      y.set(i, rounds ? round_to_step(mean) : mean, rounds ? 1 : sum.tolerance() / divisor);
    });
  }
};

/// Inputs: the images, and the gradient of the output.
class PoolingBackward final : public PoolingAttributes {
 public:
  explicit PoolingBackward(PoolingOptions options)
      : PoolingAttributes("pooling_backward", std::move(options)) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const PoolingGeometry g = geometry(run.call());
    const Reader dy = run.input(1);
    const Writer dx = run.output();
    Index* winners = nullptr;
    if (g.kind == PoolingKind::max) {
      const Reader x = run.input(0);
      const Index count = run.call().input_shape(1).elements();
      winners = run.template scratch<Index>(count);
      run.for_each(count, 4 * g.taps(), [=] OPRT_PORTABLE(Index i) {
        winners[i] = g.winner(x, i / g.output_area() * g.input_area(), i % g.output_area());
      });
    }
    run.for_each(run.call().output_shape().elements(), 50, [=] OPRT_PORTABLE(Index i) {
      const Index start = i / g.input_area() * g.output_area();
      const Index pixel = i % g.input_area();
      Sum sum;
      g.for_each_reader(pixel, [&](Index /*tap*/, Index position) {
        if (!winners) {
          sum.add(dy[start + position] / g.divisor(position));
        } else if (winners[start + position] == pixel) {
          sum.add(dy[start + position]);
        }
      });
      dx.set(i, sum.value, dx.tolerances ? sum.tolerance() : 0);
    });
  }
};

}  // namespace oprt::ops
