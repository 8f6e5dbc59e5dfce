// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/normalization.h"
#include "ops/axis_split.h"
#include "ops/rounding.h"

namespace oprt::ops {

class L2NormalizationAttributes : public Operator {
 public:
  L2NormalizationAttributes(std::string_view name, const L2NormalizationOptions& options)
      : Operator(name), options_(options) {}

  const L2NormalizationOptions& options() const { return options_; }

  /// Each line is brought to length 1.
  AxisSplit geometry(const Shape& x) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;

 private:
  L2NormalizationOptions options_;
};

class L2Normalization final : public L2NormalizationAttributes {
 public:
  explicit L2Normalization(const L2NormalizationOptions& options)
      : L2NormalizationAttributes("l2_normalization", options) {}

  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = geometry(run.call().input_shape());
    const double epsilon = options().epsilon;
    const Reader x = run.input();
    const Writer y = run.output();
    const double error = Sum{1, 1, g.length + 8}.tolerance();
    run.for_each(g.lines(), 6 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      const Index end = first + g.length * g.inner;
      double squares = epsilon;
      for (Index i = first; i < end; i += g.inner) squares += x[i] * x[i];
      const double scale = 1 / std::sqrt(squares);
      for (Index i = first; i < end; i += g.inner) {
        const double value = x[i] * scale;
        y.set(i, value, error * std::fabs(value));
      }
    });
  }
};

/// Inputs: x, dy.
class L2NormalizationBackward final : public L2NormalizationAttributes {
 public:
  explicit L2NormalizationBackward(const L2NormalizationOptions& options)
      : L2NormalizationAttributes("l2_normalization_backward", options) {}

  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = geometry(run.call().input_shape());
    const double epsilon = options().epsilon;
    const Reader x = run.input(0);
    const Reader dy = run.input(1);
    const Writer dx = run.output();
    const double error = 2 * Sum{1, 1, g.length + 8}.tolerance();
    run.for_each(g.lines(), 12 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      const Index end = first + g.length * g.inner;
      double squares = epsilon;
      Sum along;
      for (Index i = first; i < end; i += g.inner) {
        const double value = x[i];
        squares += value * value;
        along.add(value * dy[i]);
      }
      const double scale = 1 / std::sqrt(squares);
      const double slope = along.value / squares;
      const double slope_error = along.tolerance() / squares + error * std::fabs(slope);
      for (Index i = first; i < end; i += g.inner) {
        const double value = x[i];
        const double gradient = dy[i];
        dx.set(i, (gradient - slope * value) * scale,
               (error * std::fabs(gradient) + slope_error * std::fabs(value)) * scale);
      }
    });
  }
};

}  // namespace oprt::ops
