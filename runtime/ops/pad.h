// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "oprt/ops/shape.h"
#include "ops/slices.h"

namespace oprt::ops {

/// The padding of one axis.
struct AxisPadding {
  Index axis;
  Index before;
  Index after;
  PadMode mode;
  double value;

  /// Where position `padded` of the result comes from, on an axis of `length`.
  OPRT_PORTABLE Index source(Index padded, Index length) const {
    const Index at = padded - before;
    if (at >= 0 && at < length) return at;
    if (mode == PadMode::constant) return nowhere;
    if (mode == PadMode::edge || length == 1) return at < 0 ? 0 : length - 1;
    const Index period = 2 * (length - 1);
    const Index phase = (at < 0 ? -at : at) % period;
    return phase < length ? phase : period - phase;
  }
};

template <class Run>
Picks padding_picks(Run& run, const AxisPadding& padding, const Shape& x) {
  const AxisSplit from = split_at(x, padding.axis);
  const Index count = from.length + padding.before + padding.after;
  auto* const positions = run.template scratch<Index>(count);
  run.for_each(count, 4,
               [=] OPRT_PORTABLE(Index i) { positions[i] = padding.source(i, from.length); });
  return {from, count, positions};
}

/// Pads one axis.
class Pad final : public Operator {
 public:
  explicit Pad(const AxisPadding& padding) : Operator("pad"), padding_(padding) {}

  std::string attributes() const override;
  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    pick_slices(run, padding_picks(run, padding_, run.call().input_shape()), run.input(),
                run.output(), padding_.value);
  }

 private:
  AxisPadding padding_;
};

class PadBackward final : public Operator {
 public:
  PadBackward(const AxisPadding& padding, const Shape& x)
      : Operator("pad_backward"), padding_(padding), x_(x) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    sum_picked_slices(run, padding_picks(run, padding_, x_), run.input(), run.output());
  }

 private:
  AxisPadding padding_;
  Shape x_;
};

}  // namespace oprt::ops
