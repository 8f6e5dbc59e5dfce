// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/ops/reduce.h"
#include "ops/axes.h"
#include "ops/folds.h"
#include "ops/walk.h"

namespace oprt::ops {

/// Term k of output i is the input's element kept(i) + reduced(k).
struct ReduceGeometry {
  Strides kept;
  Strides reduced;
};

/// What a reduction and its gradient share.
class ReduceAttributes : public Operator {
 public:
  ReduceAttributes(std::string_view name, ReduceKind kind, ReduceOptions options)
      : Operator(name), kind_(kind), options_(std::move(options)) {}

  ReduceKind kind() const { return kind_; }
  const ReduceOptions& options() const { return options_; }

  /// The axes of `input` that are reduced.
  AxisSet axes(const Shape& input) const;
  /// `input` with length 1 on those.
  Shape kept_shape(const Shape& input) const;
  ReduceGeometry geometry(const Shape& input) const;

  std::string attributes() const override;

 private:
  ReduceKind kind_;
  ReduceOptions options_;
};

/// Folds each chunk of each output's terms, and then merges the chunks in order. Neighbouring
/// outputs take their turns at one chunk together, while it is in the cache.
template <class Run, class Fold>
void fold_axes(Run& run, const ReduceGeometry& g, const Fold& empty) {
  const Reader x = run.input();
  const Writer y = run.output();
  const Index outputs = g.kept.count();
  const Chunks terms{g.reduced.count()};
  const Index chunks = terms.count() > 1 ? terms.count() : 1;
  Fold* const partial = chunks > 1 ? run.template scratch<Fold>(chunks * outputs) : nullptr;
  run.for_each(chunks * outputs, 20 + 4 * terms.end(0), [=] OPRT_PORTABLE(Index i) {
    const Index chunk = i / outputs;
    const Index first = g.kept(i % outputs);
    Fold fold = empty;
    walk(g.reduced, Chunks::begin(chunk), terms.end(chunk),
         [&fold, x, first](Index /*k*/, Index j) { fold.add(x, first + j); });
    if (partial) {
      partial[i] = fold;
    } else {
      fold.write(y, i);
    }
  });
  if (!partial) return;
  run.for_each(outputs, 4 * chunks, [=] OPRT_PORTABLE(Index i) {
    Fold fold = partial[i];
    for (Index chunk = 1; chunk < chunks; ++chunk) fold.merge(partial[chunk * outputs + i]);
    fold.write(y, i);
  });
}

class Reduce final : public ReduceAttributes {
 public:
  Reduce(ReduceKind kind, const ReduceOptions& options);

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const ReduceGeometry g = geometry(run.call().input_shape());
    const auto terms = static_cast<double>(g.reduced.count());
    if (!is_floating(run.call().inputs[0]->dtype)) {
      fold_axes(run, g, IntegerFold{kind()});
    } else if (kind() == ReduceKind::sum || kind() == ReduceKind::mean) {
      fold_axes(run, g, SumFold{kind() == ReduceKind::mean ? terms : 1});
    } else if (kind() == ReduceKind::product) {
      fold_axes(run, g, ProductFold{terms});
    } else if (kind() == ReduceKind::log_sum_exp) {
      fold_axes(run, g, LogSumExpFold{});
    } else {
      fold_axes(run, g, ExtremeFold{kind() == ReduceKind::max ? 1.0 : -1.0});
    }
  }
};

/// The derivative of one product, max, min or log_sum_exp by each of its terms.
struct ReduceSlope {
  ReduceKind kind;
  double result;
  Index matches = 0;   ///< Terms that are 0 in a product, or equal to an extreme.
  double product = 1;  ///< Of the other terms.
  LogSumExpFold exponentials{};

  OPRT_PORTABLE bool is_match(double x) const {
    return kind == ReduceKind::product ? x == 0 : x == result || std::isnan(x);
  }

  OPRT_PORTABLE void add(double x) {
    if (kind == ReduceKind::log_sum_exp) {
      exponentials.merge({x, 1});
    } else if (is_match(x)) {
      ++matches;
    } else {
      product *= x;
    }
  }

  /// Once every term has been added.
  OPRT_PORTABLE double at(double x) const {
    if (kind == ReduceKind::log_sum_exp) return exponentials.weight(x) / exponentials.sum;
    if (kind != ReduceKind::product) return is_match(x) ? 1 / static_cast<double>(matches) : 0;
    if (matches == 0) return product / x;
    return matches == 1 && x == 0 ? product : 0;
  }
};

/// For the kinds whose gradient depends on the values. Inputs: x, y and dy.
class ReduceBackward final : public ReduceAttributes {
 public:
  ReduceBackward(ReduceKind kind, const ReduceOptions& options)
      : ReduceAttributes("reduce_backward", kind, options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const ReduceGeometry g = geometry(run.call().input_shape());
    const ReduceKind how = kind();
    const Index terms = g.reduced.count();
    const Reader x = run.input(0);
    const Reader y = run.input(1);
    const Reader dy = run.input(2);
    const Writer dx = run.output();
    run.for_each(g.kept.count(), 10 * terms, [=] OPRT_PORTABLE(Index i) {
      const Index first = g.kept(i);
      const double gradient = dy[i];
      ReduceSlope slope{how, y[i]};
      walk(g.reduced, 0, terms, [&](Index /*k*/, Index j) { slope.add(x[first + j]); });
      walk(g.reduced, 0, terms,
           [&](Index /*k*/, Index j) { dx.set(first + j, gradient * slope.at(x[first + j])); });
    });
  }
};

}  // namespace oprt::ops
