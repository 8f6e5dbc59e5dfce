// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "oprt/ops/index.h"
#include "ops/axis_split.h"
#include "ops/positions.h"
#include "ops/rounding.h"
#include "ops/walk.h"

namespace oprt::ops {

/// The elements of x that a tensor of indices points at.
struct Targets {
  AxisSplit indices;
  Strides lines;  ///< From an index to the start of its line in x.
  Index step;     ///< Along the axis in x.
  const Index* positions;
};

/// Chains each index to its element, of the `count` in x.
template <class Run>
Chains chain_targets(Run& run, const Targets& targets, Index count) {
  const AxisSplit g = targets.indices;
  const Chains chains = empty_chains(run, g.elements(), count);
  run.for_each(g.length > 0 ? g.lines() : 0, 4 * g.length, [=] OPRT_PORTABLE(Index line) {
    const Index start = targets.lines(g.start(line));
    for (Index k = 0, i = g.start(line); k < g.length; ++k, i += g.inner) {
      chains.link(i, start + targets.positions[i] * targets.step);
    }
  });
  return chains;
}

/// What take_along and scatter_along share. Their first inputs are x and the indices.
class AlongAttributes : public Operator {
 public:
  AlongAttributes(std::string_view name, Index axis) : Operator(name), axis_(axis) {}

  Index axis() const { return axis_; }

  std::string attributes() const override;

  template <class Run>
  Targets targets(Run& run) const {
    const Call& call = run.call();
    const AxisSplit x = split_at(call.input_shape(0), axis_);
    return {split_at(call.input_shape(1), axis_), line_strides(call), x.inner,
            read_positions(run, 1, x.length, Bounds::check)};
  }

 protected:
  void require_fitting_indices(const Types& inputs) const;

 private:
  Strides line_strides(const Call& call) const;

  Index axis_;
};

class TakeAlong final : public AlongAttributes {
 public:
  explicit TakeAlong(Index axis) : AlongAttributes("take_along", axis) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Targets t = targets(run);
    const Chunks chunks{t.indices.elements()};
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(chunks.count(), 4 * Chunks::length, [=] OPRT_PORTABLE(Index chunk) {
      walk(t.lines, Chunks::begin(chunk), chunks.end(chunk),
           [&](Index i, Index start) { y.copy(i, x, start + t.positions[i] * t.step); });
    });
  }
};

/// The third input holds the updates.
class ScatterAlong final : public AlongAttributes {
 public:
  ScatterAlong(Index axis, ScatterKind kind)
      : AlongAttributes("scatter_along", axis), kind_(kind) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Index count = run.call().output_shape().elements();
    const Chains chains = chain_targets(run, targets(run), count);
    const bool adds = kind_ == ScatterKind::add;
    const Reader x = run.input(0);
    const Reader updates = run.input(2);
    const Writer y = run.output();
    const bool floating = is_floating(y.dtype);
    run.for_each(count, 4, [=] OPRT_PORTABLE(Index i) {
      const Index last = chains.last[i];
      if (last == nowhere) {
        y.copy(i, x, i);
      } else if (!adds) {
        y.copy(i, updates, last);
      } else if (floating) {
        Sum sum;
        sum.add(x[i]);
        for (Index j = last; j != nowhere; j = chains.previous[j]) sum.add(updates[j]);
        y.set(i, sum.value, sum.tolerance());
      } else {
        auto sum = static_cast<std::uint64_t>(x.integer(i));
        for (Index j = last; j != nowhere; j = chains.previous[j]) sum += updates.integer(j);
        y.set_integer(i, static_cast<std::int64_t>(sum));
      }
    });
  }

 private:
  ScatterKind kind_;
};

/// The gradient of updates that replace: take_along, but 0 for one that a later one overwrote.
/// Inputs: dy and the indices.
class ScatterAlongBackward final : public AlongAttributes {
 public:
  explicit ScatterAlongBackward(Index axis) : AlongAttributes("scatter_along_backward", axis) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Targets t = targets(run);
    const Chains chains = chain_targets(run, t, run.call().input_shape().elements());
    const Reader dy = run.input();
    const Writer gradient = run.output();
    run.for_each(t.indices.elements(), 20, [=] OPRT_PORTABLE(Index i) {
      const Index target = t.lines(i) + t.positions[i] * t.step;
      gradient.set(i, chains.last[target] == i ? dy[target] : 0);
    });
  }
};

}  // namespace oprt::ops
