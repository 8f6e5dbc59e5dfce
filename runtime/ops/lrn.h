// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/normalization.h"
#include "ops/axis_split.h"
#include "ops/rounding.h"

namespace oprt::ops {

struct LrnGeometry {
  AxisSplit split;  ///< Around the channel axis.
  Index below;      ///< How many channels a window reaches down.
  Index above;
  double k;
  double weight;  ///< alpha / size
  double beta;

  /// Calls `visit` with the elements from `down` channels below element `i` to `up` above it.
  template <class Visit>
  OPRT_PORTABLE void visit_around(Index i, Index down, Index up, const Visit& visit) const {
    const Index channel = i / split.inner % split.length;
    const Index left = split.length - 1 - channel;
    const Index last = up < left ? up : left;
    for (Index d = down < channel ? -down : -channel; d <= last; ++d) visit(i + d * split.inner);
  }

  /// What is raised to the power of -beta at element `i`.
  OPRT_PORTABLE double base(const Reader& x, Index i) const {
    double squares = 0;
    visit_around(i, below, above, [&](Index j) {
      const double value = x[j];
      squares += value * value;
    });
    return k + weight * squares;
  }

  OPRT_PORTABLE double power(double of) const {
    // The usual exponent needs only square roots, which are several times faster.
    return beta == 0.75 ? 1 / std::sqrt(of * std::sqrt(of)) : std::pow(of, -beta);
  }

  /// The relative error of a kernel's power: that of the base, magnified, and pow's own.
  OPRT_PORTABLE double error() const {
    return (32 + (1 + std::fabs(beta)) * static_cast<double>(below + above + 16)) * unit_roundoff;
  }
};

class LrnAttributes : public Operator {
 public:
  LrnAttributes(std::string_view name, const LrnOptions& options)
      : Operator(name), options_(options) {}

  const LrnOptions& options() const { return options_; }
  LrnGeometry geometry(const Call& call) const;

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;

 private:
  LrnOptions options_;
};

class Lrn final : public LrnAttributes {
 public:
  explicit Lrn(const LrnOptions& options) : LrnAttributes("lrn", options) {}

  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const LrnGeometry g = geometry(run.call());
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(g.split.elements(), 40 + 4 * g.above, [=] OPRT_PORTABLE(Index i) {
      const double value = x[i] * g.power(g.base(x, i));
      y.set(i, value, g.error() * std::fabs(value));
    });
  }
};

/// Inputs: x, dy.
class LrnBackward final : public LrnAttributes {
 public:
  explicit LrnBackward(const LrnOptions& options) : LrnAttributes("lrn_backward", options) {}

  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const LrnGeometry g = geometry(run.call());
    const Reader x = run.input(0);
    const Reader dy = run.input(1);
    const Writer dx = run.output();
    auto* const through_base = run.template scratch<double>(g.split.elements());
    run.for_each(g.split.elements(), 40 + 4 * g.above, [=] OPRT_PORTABLE(Index i) {
      const double base = g.base(x, i);
      through_base[i] = dy[i] * x[i] * g.power(base) / base;
    });
    run.for_each(g.split.elements(), 40 + 8 * g.above, [=] OPRT_PORTABLE(Index i) {
      const double factor = -2 * g.weight * g.beta * x[i];
      Sum sum;
      sum.add(dy[i] * g.power(g.base(x, i)));
      g.visit_around(i, g.above, g.below, [&](Index j) { sum.add(factor * through_base[j]); });
      dx.set(i, sum.value, sum.tolerance() + g.error() * sum.magnitude);
    });
  }
};

}  // namespace oprt::ops
