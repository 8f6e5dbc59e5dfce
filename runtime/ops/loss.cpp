// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/loss.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/reduce.h"
#include "ops/checks.h"
#include "ops/labels.h"

namespace oprt {
namespace {

Tensor reduced(const Tensor& terms, Reduction reduction) {
  switch (reduction) {
    case Reduction::none:
      return terms;
    case Reduction::mean:
      return mean(terms);
    case Reduction::sum:
      return sum(terms);
  }
  throw Error(concat("there is no reduction ", static_cast<int>(reduction)));
}

/// A loss whose `terms` each compare an element of `x` with one of `target`.
Tensor paired_loss(std::string_view name, const Tensor& x, const Tensor& target,
                   Reduction reduction, Tensor (*terms)(const Tensor&, const Tensor&)) {
  return compose(name, {x, target}, [&] {
    ops::require_floating({{x.shape(), x.dtype()}, {target.shape(), target.dtype()}});
    ops::require_shape("target", target.shape(), x.shape());
    return reduced(terms(x, target), reduction);
  });
}

void require_scores(const Tensor& scores, const Tensor& class_weights) {
  ops::require_at_least("the rank of input 1", static_cast<Index>(scores.shape().rank()), 2);
  if (!class_weights.defined()) return;
  ops::require_shape("class_weights", class_weights.shape(), {scores.shape()[1]});
  if (class_weights.dtype() == scores.dtype()) return;
  throw Error(concat("class_weights is ", class_weights.dtype(), ", but must be ", scores.dtype()));
}

/// How much each label counts towards a mean. Not defined if all count alike.
Tensor label_weights(const Tensor& labels, const ClassLossOptions& options, DType dtype) {
  if (options.class_weights.defined()) {
    return invoke<ops::PickLabelled>({options.class_weights, labels}, options.ignore_label);
  }
  return options.ignore_label ? cast(ops::is_counted(labels, *options.ignore_label), dtype)
                              : Tensor();
}

}  // namespace

Tensor negative_log_likelihood(const Tensor& log_probabilities, const Tensor& labels,
                               const ClassLossOptions& options) {
  return compose("negative_log_likelihood", {log_probabilities, labels}, [&] {
    require_scores(log_probabilities, options.class_weights);
    Tensor terms = 0 - invoke<ops::PickLabelled>({log_probabilities, labels}, options.ignore_label);
    const Tensor weights = label_weights(labels, options, terms.dtype());
    if (options.class_weights.defined()) terms = terms * weights;
    if (options.reduction != Reduction::mean || !weights.defined()) {
      return reduced(terms, options.reduction);
    }
    // Two means rather than two sums, which would soon overflow float16.
    return mean(terms) / mean(weights);
  });
}

Tensor cross_entropy(const Tensor& logits, const Tensor& labels, const ClassLossOptions& options) {
  return compose("cross_entropy", {logits, labels}, [&] {
    require_scores(logits, options.class_weights);
    return negative_log_likelihood(log_softmax(logits, {.axis = 1}), labels, options);
  });
}

Tensor squared_error(const Tensor& x, const Tensor& target, Reduction reduction) {
  return paired_loss("squared_error", x, target, reduction,
                     [](const Tensor& a, const Tensor& b) { return square(a - b); });
}

Tensor absolute_error(const Tensor& x, const Tensor& target, Reduction reduction) {
  return paired_loss("absolute_error", x, target, reduction,
                     [](const Tensor& a, const Tensor& b) { return abs(a - b); });
}

Tensor smooth_l1(const Tensor& x, const Tensor& target, Reduction reduction) {
  return paired_loss("smooth_l1", x, target, reduction, [](const Tensor& a, const Tensor& b) {
    const Tensor difference = a - b;
    const Tensor inner = clip(difference, -1, 1);
    return inner * (difference - inner * 0.5);
  });
}

Tensor binary_cross_entropy(const Tensor& logits, const Tensor& target, Reduction reduction) {
  // softplus(x) - x * p is shorter, but cancels where the prediction is sure and right.
  return paired_loss(
      "binary_cross_entropy", logits, target, reduction,
      [](const Tensor& x, const Tensor& p) { return p * softplus(-x) + (1 - p) * softplus(x); });
}

}  // namespace oprt
