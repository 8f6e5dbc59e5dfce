// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/axis_split.h"
#include "ops/rounding.h"

// Between a value for each label (N, ...) and a value for each class (N, C, ...).

namespace oprt::ops {

/// Labels, as a body reads them.
struct LabelReader {
  static constexpr Index no_class = -1;

  Reader labels;
  Index classes;
  bool ignores;
  Index ignored;
  Alarm alarm;

  /// no_class if the label is ignored, or bad. A bad one raises the alarm.
  OPRT_PORTABLE Index operator[](Index i) const {
    const Index label = labels.integer(i);
    const bool is_whole = static_cast<double>(label) == labels[i];
    if (is_whole && ignores && label == ignored) return no_class;
    if (is_whole && label >= 0 && label < classes) return label;
    alarm.raise(labels[i]);
    return no_class;
  }
};

/// An operator whose second input holds labels.
class Labelled : public Operator {
 public:
  Labelled(std::string_view name, std::optional<Index> ignored)
      : Operator(name), ignored_(ignored) {}

  const std::optional<Index>& ignored() const { return ignored_; }

  std::string attributes() const override;

 protected:
  template <class Run>
  LabelReader read_labels(Run& run, Index classes) const {
    return {run.input(1), classes, ignored_.has_value(), ignored_.value_or(0), run.alarm()};
  }

  static void require_no_alarm(const std::optional<double>& raised, Index classes);

 private:
  std::optional<Index> ignored_;
};

/// The value of each label's class, or 0 if the label is ignored. Inputs: values (N, C, ...), or
/// (C) for all labels alike; labels (N, ...).
class PickLabelled final : public Labelled {
 public:
  explicit PickLabelled(std::optional<Index> ignored) : Labelled("pick_labelled", ignored) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const bool is_shared = run.call().input_shape().rank() == 1;
    const AxisSplit g = split_at(run.call().input_shape(), is_shared ? 0 : 1);
    const LabelReader labels = read_labels(run, g.length);
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(run.call().output_shape().elements(), 20, [=] OPRT_PORTABLE(Index i) {
      const Index label = labels[i];
      const Index first = is_shared ? 0 : g.start(i);
      y.set(i, label == LabelReader::no_class ? 0 : x[first + label * g.inner]);
    });
    require_no_alarm(run.raised(), g.length);
  }
};

struct Spread {
  Index classes = 0;
  double own = 1;     ///< The factor for a label's class.
  double others = 0;  ///< That for each other class.
};

/// Gives every class its share of a label's value, or 0 if the label is ignored. Inputs: values and
/// labels, both (N, ...); and perhaps an array to add the shares to, whose shape the result then
/// has.
class SpreadLabelled final : public Labelled {
 public:
  SpreadLabelled(std::optional<Index> ignored, const Spread& spread)
      : Labelled("spread_labelled", ignored), spread_(spread) {}

  const Spread& spread() const { return spread_; }
  AxisSplit geometry(const Call& call) const {
    const AxisSplit labels = split_at(call.input_shape(), 0);
    return {labels.length, spread_.classes, labels.inner};
  }

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Spread factors = spread_;
    const AxisSplit g = geometry(run.call());
    const LabelReader labels = read_labels(run, g.length);
    const Reader base = run.input(2);
    const Reader x = run.input();
    const Writer y = run.output();
    run.for_each(g.lines(), 2 * g.length, [=] OPRT_PORTABLE(Index i) {
      const Index label = labels[i];
      const Index first = g.start(i);
      const bool counts = label != LabelReader::no_class;
      const double elsewhere = counts && factors.others != 0 ? factors.others * x[i] : 0;
      for (Index c = 0, at = first; c < g.length; ++c, at += g.inner) {
        const double share = c == label ? factors.own * x[i] : elsewhere;
        y.set(at, base ? base[at] + share : share, unit_roundoff * std::fabs(share));
      }
    });
    require_no_alarm(run.raised(), g.length);
  }

 private:
  Spread spread_;
};

/// Whether each of `labels` is other than `ignored`.
Tensor is_counted(const Tensor& labels, Index ignored);

}  // namespace oprt::ops
