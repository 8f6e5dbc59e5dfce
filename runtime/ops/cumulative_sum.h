// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/reduce.h"
#include "ops/axis_split.h"
#include "ops/folds.h"

namespace oprt::ops {

template <class Run, class Fold>
void scan_axis(Run& run, const CumulativeOptions& options, const Fold& empty) {
  const AxisSplit g = split_at(run.call().input_shape(), options.axis);
  const Reader x = run.input();
  const Writer y = run.output();
  run.for_each(g.lines(), 4 * g.length, [=] OPRT_PORTABLE(Index line) {
    const Index first = g.start(line);
    Fold fold = empty;
    for (Index k = 0; k < g.length; ++k) {
      const Index i = first + (options.reverse ? g.length - 1 - k : k) * g.inner;
      if (options.exclusive) fold.write(y, i);
      fold.add(x, i);
      if (!options.exclusive) fold.write(y, i);
    }
  });
}

class CumulativeSum final : public Operator {
 public:
  explicit CumulativeSum(const CumulativeOptions& options)
      : Operator("cumulative_sum"), options_(options) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    if (is_floating(run.call().inputs[0]->dtype)) {
      scan_axis(run, options_, SumFold{});
    } else {
      scan_axis(run, options_, IntegerFold{ReduceKind::sum});
    }
  }

 private:
  CumulativeOptions options_;
};

}  // namespace oprt::ops
