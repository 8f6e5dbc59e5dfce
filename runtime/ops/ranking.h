// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/reduce.h"
#include "ops/axis_split.h"
#include "ops/shortlist.h"

namespace oprt::ops {

/// An order of the elements of `x`, by their positions.
struct ElementOrder {
  Reader x;
  bool largest_first;
  bool nan_first;
  bool later_first;  ///< Among equal values.

  OPRT_PORTABLE bool operator()(Index i, Index j) const {
    const double a = x[i];
    const double b = x[j];
    if (a < b || a > b) return (a > b) == largest_first;
    if (std::isnan(a) != std::isnan(b)) return std::isnan(a) == nan_first;
    if (x.dtype == DType::int64 && x.integer(i) != x.integer(j)) {
      return (x.integer(i) > x.integer(j)) == largest_first;
    }
    return later_first ? i > j : i < j;
  }
};

/// argmax and argmin. Both pick NaN, as max and min do.
class ArgExtreme final : public Operator {
 public:
  ArgExtreme(bool largest, const ArgOptions& options)
      : Operator(largest ? "argmax" : "argmin"), largest_(largest), options_(options) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = split_at(run.call().input_shape(), options_.axis);
    const ElementOrder before{run.input(), largest_, true, options_.last};
    const Writer y = run.output();
    run.for_each(g.lines(), 4 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      Index best = 0;
      for (Index k = 1; k < g.length; ++k) {
        if (before(first + k * g.inner, first + best * g.inner)) best = k;
      }
      y.set_integer(line, best);
    });
  }

 private:
  bool largest_;
  ArgOptions options_;
};

/// Outputs: the values and their indices. NaN counts as the largest value.
class TopK final : public Operator {
 public:
  TopK(Index k, const TopKOptions& options) : Operator("top_k"), k_(k), options_(options) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit g = split_at(run.call().input_shape(), options_.axis);
    const AxisSplit top{g.outer, k_, g.inner};
    const ElementOrder before{run.input(), options_.largest, options_.largest, false};
    auto* const scratch = run.template scratch<Index>(top.elements());
    const Writer values = run.output(0);
    const Writer indices = run.output(1);
    run.for_each(g.lines(), 20 * g.length, [=] OPRT_PORTABLE(Index line) {
      const Index first = g.start(line);
      Index* const best = scratch + line * top.length;
      Shortlist list(best, top.length, before);
      for (Index k = 0; k < g.length; ++k) list.offer(first + k * g.inner);
      list.sort();
      for (Index k = 0, i = top.start(line); k < top.length; ++k, i += g.inner) {
        values.copy(i, before.x, best[k]);
        indices.set_integer(i, (best[k] - first) / g.inner);
      }
    });
  }

 private:
  Index k_;
  TopKOptions options_;
};

}  // namespace oprt::ops
