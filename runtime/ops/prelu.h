// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/binary.h"

namespace oprt::ops {

/// Inputs: x, and slopes that broadcast to it.
class Prelu final : public Operator {
 public:
  Prelu() : Operator("prelu") {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Reader x = run.input(0);
    const Reader slope = run.input(1);
    const Writer y = run.output();
    const Strides in_slope = input_strides(run.call(), 1);
    run.for_each(run.call().output_shape().elements(), 8, [=] OPRT_PORTABLE(Index i) {
      y.set(i, x[i] > 0 ? x[i] : x[i] * slope[in_slope(i)]);
    });
  }
};

}  // namespace oprt::ops
