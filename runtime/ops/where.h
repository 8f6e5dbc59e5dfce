// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/binary.h"

namespace oprt::ops {

/// Inputs: the condition, the values where it holds, and those elsewhere.
class Where final : public Operator {
 public:
  Where() : Operator("where") {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const auto* const condition = static_cast<const std::uint8_t*>(run.input(0).data);
    const Reader a = run.input(1);
    const Reader b = run.input(2);
    const Writer y = run.output();
    const Strides in_condition = input_strides(run.call(), 0);
    const Strides in_a = input_strides(run.call(), 1);
    const Strides in_b = input_strides(run.call(), 2);
    run.for_each(run.call().output_shape().elements(), 8, [=] OPRT_PORTABLE(Index i) {
      if (condition[in_condition(i)] != 0) {
        y.copy(i, a, in_a(i));
      } else {
        y.copy(i, b, in_b(i));
      }
    });
  }
};

}  // namespace oprt::ops
