// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/image.h"
#include "ops/rounding.h"

namespace oprt::ops {

/// A place in an image without its padding, or a displacement.
struct Pixel {
  Index row;
  Index column;

  OPRT_PORTABLE Pixel operator+(const Pixel& d) const { return {row + d.row, column + d.column}; }
  OPRT_PORTABLE Pixel operator-(const Pixel& d) const { return {row - d.row, column - d.column}; }
};

struct CorrelationGeometry {
  CorrelationOptions options;
  Index channels;
  Index height;
  Index width;
  Index side;  ///< The displacements along one axis.
  Index rows;  ///< Of the output.
  Index columns;
  double share;  ///< Of one term in a mean.

  OPRT_PORTABLE Index displacements() const { return side * side; }

  OPRT_PORTABLE Pixel displacement(Index d) const {
    return {(d / side - side / 2) * options.displacement_stride,
            (d % side - side / 2) * options.displacement_stride};
  }

  /// Where the window in `a` starts for an output row or column.
  OPRT_PORTABLE Index window_start(Index output) const {
    return output * options.stride + (options.max_displacement - options.padding);
  }

  OPRT_PORTABLE bool contains(const Pixel& p) const {
    return p.row >= 0 && p.row < height && p.column >= 0 && p.column < width;
  }

  /// Zero in the padding.
  OPRT_PORTABLE double read(const Reader& image, Index plane, const Pixel& p) const {
    return contains(p) ? image[(plane * height + p.row) * width + p.column] : 0;
  }

  /// Calls `visit` with those pixels of the window at `corner` that are in the image.
  template <class Visit>
  OPRT_PORTABLE void visit_window(const Pixel& corner, const Visit& visit) const {
    const Index bottom = std::min(corner.row + options.window, height);
    const Index right = std::min(corner.column + options.window, width);
    for (Index row = std::max<Index>(corner.row, 0); row < bottom; ++row) {
      for (Index column = std::max<Index>(corner.column, 0); column < right; ++column) {
        visit(Pixel{row, column});
      }
    }
  }

  /// How many of `outputs` rows or columns have a window that starts at `place` or before it.
  OPRT_PORTABLE Index started_by(Index place, Index outputs) const {
    const Index distance = place - window_start(0);
    return distance < 0 ? 0 : std::min(distance / options.stride + 1, outputs);
  }

  /// Calls `visit` with the places in a plane of the output whose window in `a` covers `p`.
  template <class Visit>
  OPRT_PORTABLE void visit_covering(const Pixel& p, const Visit& visit) const {
    const Index bottom = started_by(p.row, rows);
    const Index left = started_by(p.column - options.window, columns);
    const Index right = started_by(p.column, columns);
    for (Index row = started_by(p.row - options.window, rows); row < bottom; ++row) {
      for (Index column = left; column < right; ++column) visit(row * columns + column);
    }
  }

  /// Adds the terms of one plane, for the window at `corner` in `a`.
  OPRT_PORTABLE void compare(Sum& sum, const Reader& a, const Reader& b, Index plane,
                             const Pixel& corner, const Pixel& shift) const {
    visit_window(corner, [&](const Pixel& p) {
      const double in_a = read(a, plane, p);
      const double in_b = read(b, plane, p + shift);
      sum.add(options.multiply ? in_a * in_b : std::fabs(in_a - in_b));
    });
    if (options.multiply) return;
    visit_window(corner + shift, [&](const Pixel& p) {
      if (!contains(p - shift)) sum.add(std::fabs(read(b, plane, p)));
    });
  }

  /// Of a term, by its operand `own`.
  OPRT_PORTABLE double slope(double own, double other) const {
    if (options.multiply) return other;
    return own == other ? 0 : std::copysign(1.0, own - other);
  }
};

class CorrelationAttributes : public Operator {
 public:
  CorrelationAttributes(std::string_view name, const CorrelationOptions& options)
      : Operator(name), options_(options) {}

  const CorrelationOptions& options() const { return options_; }

  /// Throws Error if the options do not fit images of this shape.
  CorrelationGeometry geometry(const Shape& a) const;

  std::string attributes() const override;

 private:
  CorrelationOptions options_;
};

class Correlation final : public CorrelationAttributes {
 public:
  explicit Correlation(const CorrelationOptions& options)
      : CorrelationAttributes("correlation", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const CorrelationGeometry g = geometry(run.call().input_shape());
    const Reader a = run.input(0);
    const Reader b = run.input(1);
    const Writer y = run.output();
    const Index cost = 40 + 10 * g.channels * std::min(g.options.window, g.width);
    run.for_each(run.call().output_shape().elements(), cost, [=] OPRT_PORTABLE(Index i) {
      const Pixel corner{g.window_start(i / g.columns % g.rows), g.window_start(i % g.columns)};
      const Index output_plane = i / g.columns / g.rows;
      const Pixel shift = g.displacement(output_plane % g.displacements());
      const Index first = output_plane / g.displacements() * g.channels;
      Sum sum;
      for (Index c = 0; c < g.channels; ++c) g.compare(sum, a, b, first + c, corner, shift);
      y.set(i, sum.value * g.share, sum.tolerance() * g.share);
    });
  }
};

/// Inputs: a, b, dy. Gives the gradient of input `operand`, which is 0 or 1.
class CorrelationBackward final : public CorrelationAttributes {
 public:
  CorrelationBackward(const CorrelationOptions& options, std::size_t operand)
      : CorrelationAttributes("correlation_backward", options), operand_(operand) {}

  std::size_t operand() const { return operand_; }

  Types infer(const Types& inputs) const override { return {inputs[0]}; }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const CorrelationGeometry g = geometry(run.call().input_shape());
    const bool of_a = operand_ == 0;
    const Reader own = run.input(operand_);
    const Reader other = run.input(1 - operand_);
    const Reader dy = run.input(2);
    const Writer dx = run.output();
    const Index count = run.call().output_shape().elements();
    run.for_each(count, 60 * g.displacements(), [=] OPRT_PORTABLE(Index i) {
      const Pixel p{i / g.width % g.height, i % g.width};
      const Index plane = i / g.width / g.height;
      Sum sum;
      for (Index d = 0; d < g.displacements(); ++d) {
        const Pixel partner = of_a ? p + g.displacement(d) : p - g.displacement(d);
        const double slope = g.slope(own[i], g.read(other, plane, partner));
        const Index first = (plane / g.channels * g.displacements() + d) * g.rows * g.columns;
        g.visit_covering(of_a ? p : partner, [&](Index o) { sum.add(slope * dy[first + o]); });
      }
      dx.set(i, sum.value * g.share, sum.tolerance() * g.share);
    });
  }

 private:
  std::size_t operand_;
};

}  // namespace oprt::ops
