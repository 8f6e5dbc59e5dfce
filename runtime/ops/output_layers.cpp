// SPDX-License-Identifier: Apache-2.0
#include "dispatch/invoke.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/loss.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"
#include "ops/implied_loss.h"
#include "ops/labels.h"
#include "ops/number.h"
#include "ops/shortcuts.h"
#include "ops/softmax.h"

namespace oprt {
namespace {

using ops::as_type;
using ops::AxisSplit;
using ops::ImpliedLoss;
using ops::scaled;
using Arguments = ImpliedLoss::Arguments;

void require_batch(const Tensor& x, Index least_rank) {
  ops::require_floating({{x.shape(), x.dtype()}});
  ops::require_at_least("the rank of input 1", static_cast<Index>(x.shape().rank()), least_rank);
}

/// The axes of x from `begin` up to `end`, which together number the classes.
struct ClassAxes {
  const Index* begin;
  const Index* end;
};

AxisSplit split_around(const Shape& x, const ClassAxes& classes) {
  const auto product = [](const Index* begin, const Index* end) {
    return Shape(std::span(begin, end)).elements();
  };
  return {product(x.begin(), classes.begin), product(classes.begin, classes.end),
          product(classes.end, x.end())};
}

/// Labels lack the axes of the classes, or have one of length 1 there, or merge the other axes.
void require_labels(const Shape& label, const Shape& x, const ClassAxes& classes) {
  std::vector<Index> lengths(x.begin(), classes.begin);
  lengths.insert(lengths.end(), classes.end, x.end());
  const Shape plain(lengths);
  lengths.insert(lengths.begin() + (classes.begin - x.begin()), 1);
  const AxisSplit g = split_around(x, classes);
  if (label == Shape(lengths) || label == Shape{g.outer, g.inner}) return;
  if (g.inner != 1 || label != Shape{g.outer}) ops::require_shape("label", label, plain);
}

Tensor shaped_like(const Tensor& x, const Tensor& model) {
  return x.shape() == model.shape() ? x : reshape_like(x, model);
}

/// Shaped like the prediction: the factor in `spread` of each class, given its row's label, and
/// `base` if that is defined.
Tensor targets(const Arguments& given, const AxisSplit& g, std::optional<Index> ignored,
               const ops::Spread& spread, const Tensor& base = {}) {
  const Tensor labels = reshape(given.label, {g.outer, g.inner});
  const Tensor ones = full_like(cast(labels, given.prediction.dtype()), 1);
  return shaped_like(
      invoke<ops::SpreadLabelled>(with_optional({ones, labels}, base), ignored, spread),
      given.prediction);
}

ClassAxes softmax_classes(const Shape& x, const SoftmaxOutputOptions& options) {
  if (options.multi_output) return {x.begin() + 1, x.begin() + 2};
  return {options.preserve_shape ? x.end() - 1 : x.begin() + 1, x.end()};
}

/// The prediction minus its target, and 0 in ignored rows.
Tensor softmax_residual(const Arguments& given, const AxisSplit& g,
                        const SoftmaxOutputOptions& options) {
  ops::Spread minus{.classes = g.length, .own = -1};
  if (g.length > 1) {
    minus.own += options.smooth_alpha;
    minus.others = -options.smooth_alpha / static_cast<double>(g.length - 1);
  }
  const Tensor& p = given.prediction;
  if (!options.use_ignore) return targets(given, g, std::nullopt, minus, p);
  const Tensor counted = targets(given, g, options.ignore_label, {g.length, 1, 1});
  return where(counted > 0, targets(given, g, options.ignore_label, minus, p), counted);
}

Tensor softmax_normalized(const Tensor& residual, const Tensor& label, const AxisSplit& g,
                          const SoftmaxOutputOptions& options) {
  // float16 cannot hold a large count.
  const DType dtype = residual.dtype() == DType::float16 ? DType::float32 : residual.dtype();
  const Tensor wide = as_type(residual, dtype);
  if (options.normalization == OutputNormalization::valid) {
    const Tensor valid = sum(cast(ops::is_counted(label, options.ignore_label), dtype));
    return as_type(wide * (options.grad_scale / clip(valid, 1, HUGE_VAL)), residual.dtype());
  }
  const Index divisor = options.normalization == OutputNormalization::batch ? g.lines() : g.inner;
  return as_type(scaled(wide, options.grad_scale / static_cast<double>(divisor)), residual.dtype());
}

Tensor softmax_gradient(const Arguments& given, const AxisSplit& g,
                        const SoftmaxOutputOptions& options) {
  const Tensor& p = given.prediction;
  const Tensor gradient =
      given.label.shape() == p.shape()
          ? scaled(p - as_type(given.label, p.dtype()), options.grad_scale)
          : softmax_normalized(softmax_residual(given, g, options), given.label, g, options);
  return options.out_grad ? gradient * given.incoming : gradient;
}

using Map = Tensor (*)(const Tensor&);

Tensor unchanged(const Tensor& x) {
  return x;
}

/// Gives `predict(x)`. The gradient is `slope(prediction - label)`, scaled.
Tensor regression_output(std::string_view name, const Tensor& x, const Tensor& label,
                         const RegressionOutputOptions& options, Map predict, Map slope) {
  return compose(name, {x, label}, [&] {
    require_batch(x, 1);
    ops::require_finite("grad_scale", options.grad_scale);
    const Index samples = x.shape()[0];
    if (x.shape() != Shape{samples, 1} || label.shape() != Shape{samples}) {
      ops::require_shape("label", label.shape(), x.shape());
    }
    const Index outputs = Shape(std::span(x.shape().begin() + 1, x.shape().end())).elements();
    const double scale = options.grad_scale / static_cast<double>(outputs);
    return invoke<ImpliedLoss>({predict(x), x, label}, [=](const Arguments& given) {
      const Tensor& y = given.prediction;
      return scaled(slope(y - shaped_like(as_type(given.label, y.dtype()), y)), scale);
    });
  });
}

}  // namespace

Tensor softmax_output(const Tensor& x, const Tensor& label, const SoftmaxOutputOptions& options) {
  return compose("softmax_output", {x, label}, [&] {
    require_batch(x, 2);
    ops::require_finite("grad_scale", options.grad_scale);
    ops::require_fraction("smooth_alpha", options.smooth_alpha);
    const ClassAxes classes = softmax_classes(x.shape(), options);
    if (label.shape() != x.shape()) require_labels(label.shape(), x.shape(), classes);
    const AxisSplit g = split_around(x.shape(), classes);
    const Tensor p = invoke<ops::Softmax>({x}, classes.begin - x.shape().begin(), false,
                                          classes.end == x.shape().end());
    return invoke<ImpliedLoss>(
        {p, x, label}, [=](const Arguments& given) { return softmax_gradient(given, g, options); });
  });
}

Tensor linear_regression_output(const Tensor& x, const Tensor& label,
                                const RegressionOutputOptions& options) {
  return regression_output("linear_regression_output", x, label, options, unchanged, unchanged);
}

Tensor logistic_regression_output(const Tensor& x, const Tensor& label,
                                  const RegressionOutputOptions& options) {
  return regression_output("logistic_regression_output", x, label, options, sigmoid, unchanged);
}

Tensor mae_regression_output(const Tensor& x, const Tensor& label,
                             const RegressionOutputOptions& options) {
  return regression_output("mae_regression_output", x, label, options, unchanged, sign);
}

Tensor svm_output(const Tensor& x, const Tensor& label, const SvmOutputOptions& options) {
  return compose("svm_output", {x, label}, [&] {
    require_batch(x, 2);
    ops::require_finite("margin", options.margin);
    ops::require_finite("regularization", options.regularization);
    const ClassAxes classes{x.shape().begin() + 1, x.shape().end()};
    require_labels(label.shape(), x.shape(), classes);
    const AxisSplit g = split_around(x.shape(), classes);
    return invoke<ImpliedLoss>({x, x, label}, [=](const Arguments& given) {
      const Tensor side = targets(given, g, std::nullopt, {g.length, 1, -1});
      const Tensor shortfall = relu(options.margin - side * given.prediction);
      return side * (options.use_linear ? sign(shortfall) : 2 * shortfall) *
             -options.regularization;
    });
  });
}

}  // namespace oprt
