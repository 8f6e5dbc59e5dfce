// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"

namespace oprt::ops {

/// Copies its input into the type of its output.
class Copy : public Operator {
 public:
  using Operator::Operator;

  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Index count = run.call().output_shape().elements();
    const Reader x = run.input();
    const Writer y = run.output();
    if (is_floating(x.dtype)) {
      run.for_each(count, 2, [=] OPRT_PORTABLE(Index i) { y.set(i, x[i]); });
    } else {
      run.for_each(count, 4, [=] OPRT_PORTABLE(Index i) { y.set_integer(i, x.integer(i)); });
    }
  }
};

class Cast final : public Copy {
 public:
  explicit Cast(DType dtype) : Copy("cast"), dtype_(dtype) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  Tensors backward(const Backward& pass) const override;

 private:
  DType dtype_;
};

class StopGradient final : public Copy {
 public:
  StopGradient() : Copy("stop_gradient") {}

  Types infer(const Types& inputs) const override { return {inputs[0]}; }
  bool stops_gradient() const override { return true; }
};

}  // namespace oprt::ops
