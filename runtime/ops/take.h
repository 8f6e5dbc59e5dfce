// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "ops/slices.h"

namespace oprt::ops {

/// What take and its gradient share. The second input holds the indices.
class TakeAttributes : public Operator {
 public:
  TakeAttributes(std::string_view name, Index axis, Bounds bounds)
      : Operator(name), axis_(axis), bounds_(bounds) {}

  Index axis() const { return axis_; }
  Bounds bounds() const { return bounds_; }

  std::string attributes() const override;

  template <class Run>
  Picks picks(Run& run, const Shape& x) const {
    const AxisSplit from = split_at(x, axis_);
    return {from, run.call().input_shape(1).elements(),
            read_positions(run, 1, from.length, bounds_)};
  }

 private:
  Index axis_;
  Bounds bounds_;
};

/// Inputs: x and the indices. With Bounds::clamp on axis 0 it is an embedding.
class Take final : public TakeAttributes {
 public:
  Take(Index axis, Bounds bounds) : TakeAttributes("take", axis, bounds) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    pick_slices(run, picks(run, run.call().input_shape()), run.input(), run.output());
  }
};

/// Inputs: dy and the indices.
class TakeBackward final : public TakeAttributes {
 public:
  TakeBackward(Index axis, Bounds bounds, const Shape& x)
      : TakeAttributes("take_backward", axis, bounds), x_(x) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    sum_picked_slices(run, picks(run, x_), run.input(), run.output());
  }

 private:
  Shape x_;
};

}  // namespace oprt::ops
