// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/resize_taps.h"

namespace oprt::ops {

/// The tolerance for each plane of the output, from the largest value in that plane of the input.
template <class Run>
const double* resize_tolerances(Run& run, const ResizePlan& plan) {
  const Reader x = run.input();
  const Index size = run.call().input_shape().elements() / plan.planes;
  const double error = plan.error;
  auto* const tolerances = run.template scratch<double>(plan.planes);
  run.for_each(plan.planes, 2 * size, [=] OPRT_PORTABLE(Index plane) {
    double largest = 0;
    for (Index i = plane * size; i < (plane + 1) * size; ++i) {
      if (std::isfinite(x[i])) largest = std::fmax(largest, std::fabs(x[i]));
    }
    tolerances[plane] = error * largest;
  });
  return tolerances;
}

/// From input 0 to output 0. Between the passes, values stay in double.
template <class Run>
void run_resize(Run& run, const ResizePlan& plan) {
  const double* const tolerances = run.output().tolerances ? resize_tolerances(run, plan) : nullptr;
  Reader from = run.input();
  for (const ResizePass& pass : plan.passes) {
    const AxisSplit g = pass.from;
    const Index length = pass.length();
    const Index count = g.lines() * length;
    const Index plane_size = count / plan.planes;
    const Writer to = &pass == &plan.passes.back()
                          ? run.output()
                          : Writer{run.template scratch<double>(count), DType::float64};
    const Index* const starts = run.table(pass.starts);
    const ResizeTap* const taps = run.table(pass.taps);
    run.for_each(count, 10 + 4 * std::ssize(pass.taps) / length, [=] OPRT_PORTABLE(Index i) {
      const Index row = i / g.inner;
      const Index o = row % length;
      const Index first = row / length * g.length * g.inner + i % g.inner;
      double sum = 0;
      for (Index t = starts[o]; t < starts[o + 1]; ++t) {
        sum += taps[t].weight * from[first + taps[t].source * g.inner];
      }
      to.set(i, sum, to.tolerances ? tolerances[i / plane_size] : 0);
    });
    from = {to.data, to.dtype};
  }
}

class ResizeAttributes : public Operator {
 public:
  ResizeAttributes(std::string_view name, ResizeOptions options)
      : Operator(name), options_(std::move(options)) {}

  const ResizeOptions& options() const { return options_; }

  std::string attributes() const override;

 private:
  ResizeOptions options_;
};

class Resize final : public ResizeAttributes {
 public:
  explicit Resize(const ResizeOptions& options) : ResizeAttributes("resize", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    run_resize(run, plan_resize(run.call().input_shape(), options(), false));
  }
};

/// Input: dy, which is not empty.
class ResizeBackward final : public ResizeAttributes {
 public:
  ResizeBackward(const ResizeOptions& options, const Shape& x)
      : ResizeAttributes("resize_backward", options), x_(x) {}

  Types infer(const Types& inputs) const override { return {{x_, inputs[0].dtype}}; }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    run_resize(run, plan_resize(x_, options(), true));
  }

 private:
  Shape x_;
};

}  // namespace oprt::ops
