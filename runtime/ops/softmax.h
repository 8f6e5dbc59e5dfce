// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/axis_split.h"
#include "ops/rounding.h"

namespace oprt::ops {

/// What softmax and its gradient share.
class SoftmaxAttributes : public Operator {
 public:
  SoftmaxAttributes(std::string_view name, Index axis, bool logarithm, bool flattens)
      : Operator(name), axis_(axis), logarithm_(logarithm), flattens_(flattens) {}

  Index axis() const { return axis_; }
  bool logarithm() const { return logarithm_; }
  bool flattens() const { return flattens_; }  ///< Whether the later axes count as part of axis().

  AxisSplit geometry(const Call& call) const {
    const AxisSplit g = split_at(call.input_shape(), axis_);
    return flattens_ ? AxisSplit{g.outer, g.length * g.inner, 1} : g;
  }

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;

 private:
  Index axis_;
  bool logarithm_;
  bool flattens_;
};

class Softmax final : public SoftmaxAttributes {
 public:
  Softmax(Index axis, bool logarithm, bool flattens = false)
      : SoftmaxAttributes(logarithm ? "log_softmax" : "softmax", axis, logarithm, flattens) {}

  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = geometry(run.call());
    const bool as_logarithm = logarithm();
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(g.lines(), 40 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      const Index end = first + g.length * g.inner;
      double largest = x[first];
      for (Index i = first; i < end; i += g.inner) largest = x[i] > largest ? x[i] : largest;
      Sum sum;
      for (Index i = first; i < end; i += g.inner) sum.add(std::exp(x[i] - largest));
      const double log_sum = std::log(sum.value);
      const double sum_error = sum.tolerance() / sum.value;
      for (Index i = first; i < end; i += g.inner) {
        // exp is approximated, and turns an absolute error in its argument into a relative one.
        const double shifted = x[i] - largest;
        const double error = (32 + 4 * std::fabs(shifted)) * unit_roundoff + sum_error;
        if (as_logarithm) {
          // A kernel may subtract largest + log_sum in one step, and approximates the logarithm.
          y.set(i, shifted - log_sum,
                error + 4 * unit_roundoff * (24 + std::fabs(largest) + log_sum));
        } else {
          const double value = std::exp(shifted) / sum.value;
          y.set(i, value, value == 0 ? 0 : value * error);
        }
      }
    });
  }
};

/// Inputs: the output of Softmax, and its gradient.
class SoftmaxBackward final : public SoftmaxAttributes {
 public:
  SoftmaxBackward(Index axis, bool logarithm, bool flattens)
      : SoftmaxAttributes(logarithm ? "log_softmax_backward" : "softmax_backward", axis, logarithm,
                          flattens) {}

  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = geometry(run.call());
    const bool as_logarithm = logarithm();
    const Reader y = run.input(0);
    const Reader dy = run.input(1);
    const Writer dx = run.output();
    run.for_each(g.lines(), 20 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      const Index end = first + g.length * g.inner;
      Sum sum;
      for (Index i = first; i < end; i += g.inner) sum.add(as_logarithm ? dy[i] : dy[i] * y[i]);
      const double sum_error = sum.tolerance();
      for (Index i = first; i < end; i += g.inner) {
        const double p = as_logarithm ? std::exp(y[i]) : y[i];
        const double direct = as_logarithm ? dy[i] : dy[i] * p;
        const double roundings = as_logarithm && p > 0 ? 32 + 4 * std::fabs(y[i]) : 4;
        const double magnitude = 4 * std::fabs(direct) + roundings * std::fabs(p * sum.value);
        dx.set(i, direct - p * sum.value, p * sum_error + unit_roundoff * magnitude);
      }
    });
  }
};

}  // namespace oprt::ops
