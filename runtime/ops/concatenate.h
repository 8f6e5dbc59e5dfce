// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/axis_split.h"
#include "ops/walk.h"

namespace oprt::ops {

class Concatenate final : public Operator {
 public:
  explicit Concatenate(Index axis) : Operator("concatenate"), axis_(axis) {}

  /// Counts from the end if it is negative.
  Index axis() const { return axis_; }

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const AxisSplit whole = split_at(run.call().output_shape(), axis_);
    const Writer y = run.output();
    Index start = 0;
    for (std::size_t i = 0; i < run.call().inputs.size(); ++i) {
      const Index width = split_at(run.call().input_shape(i), axis_).length * whole.inner;
      Strides place{.start = start};
      place.push(whole.outer, whole.length * whole.inner);
      place.push(width, 1);
      copy_to_strides(run, place, run.input(i), y);
      start += width;
    }
  }

 private:
  Index axis_;
};

}  // namespace oprt::ops
