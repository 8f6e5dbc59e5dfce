// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

/// It has no input.
class Arange final : public Operator {
 public:
  Arange(double start, double stop, double step, DType dtype)
      : Operator("arange"), start_(start), stop_(stop), step_(step), dtype_(dtype) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const double start = start_;
    const double step = step_;
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 2,
                 [=] OPRT_PORTABLE(Index i) { y.set(i, start + static_cast<double>(i) * step); });
  }

 private:
  double start_;
  double stop_;
  double step_;
  DType dtype_;
};

}  // namespace oprt::ops
