// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <optional>

#include "oprt/tensor.h"

// Class labels may be of any type but boolean. One that is no class is an Error at the read.

namespace oprt {

enum class Reduction { none, mean, sum };

struct ClassLossOptions {
  Reduction reduction = Reduction::mean;  ///< `mean` divides by the weights of the labels counted.
  std::optional<std::int64_t> ignore_label{};
  Tensor class_weights{};  ///< (C), or not defined.
};

/// Minus the log-probability (N, C, ...) of each label (N, ...).
Tensor negative_log_likelihood(const Tensor& log_probabilities, const Tensor& labels,
                               const ClassLossOptions& options = {});

/// negative_log_likelihood of the log_softmax of `logits` along axis 1.
Tensor cross_entropy(const Tensor& logits, const Tensor& labels,
                     const ClassLossOptions& options = {});

// The two tensors of each of these have one shape.
Tensor squared_error(const Tensor& x, const Tensor& target, Reduction reduction = Reduction::mean);
Tensor absolute_error(const Tensor& x, const Tensor& target, Reduction reduction = Reduction::mean);
/// d * d / 2 where the difference d is within 1, else |d| - 1 / 2.
Tensor smooth_l1(const Tensor& x, const Tensor& target, Reduction reduction = Reduction::mean);
/// Of sigmoid(logits) against probabilities.
Tensor binary_cross_entropy(const Tensor& logits, const Tensor& target,
                            Reduction reduction = Reduction::mean);

// MXNet's five `...Output` operators give a prediction. Their backward ignores the incoming
// gradient, and gives that of an implied loss. Labels get none.

/// What the gradient is divided by: 1, the samples, or the labels other than `ignore_label`.
enum class OutputNormalization { none, batch, valid };

struct SoftmaxOutputOptions {
  float grad_scale = 1;
  std::int64_t ignore_label = -1;
  bool use_ignore = false;      ///< Rows labelled `ignore_label` get no gradient.
  bool multi_output = false;    ///< Classes on axis 1. Unless `valid`, also divides by positions.
  bool preserve_shape = false;  ///< Classes on the last axis, rather than all after the first.
  OutputNormalization normalization = OutputNormalization::none;
  bool out_grad = false;   ///< Multiply the incoming gradient in.
  float smooth_alpha = 0;  ///< Moves this much of each target evenly to the other classes.
};

/// Softmax, implying cross-entropy. A label shaped like `x` is a distribution, and then no
/// normalisation applies.
Tensor softmax_output(const Tensor& x, const Tensor& label,
                      const SoftmaxOutputOptions& options = {});

struct RegressionOutputOptions {
  float grad_scale = 1;  ///< The gradient is also divided by the outputs of one sample.
};

// `label` is shaped like `x`, or is (N) for an `x` of (N, 1).
/// Gives x, implying half the squared error.
Tensor linear_regression_output(const Tensor& x, const Tensor& label,
                                const RegressionOutputOptions& options = {});
/// Gives sigmoid(x), implying binary cross-entropy.
Tensor logistic_regression_output(const Tensor& x, const Tensor& label,
                                  const RegressionOutputOptions& options = {});
/// Gives x, implying the absolute error.
Tensor mae_regression_output(const Tensor& x, const Tensor& label,
                             const RegressionOutputOptions& options = {});

struct SvmOutputOptions {
  float margin = 1;
  float regularization = 1;  ///< Multiplies the loss.
  bool use_linear = false;   ///< The hinge itself, rather than its square.
};

/// Gives x (N, classes...), implying a hinge loss of each class against the rest.
Tensor svm_output(const Tensor& x, const Tensor& label, const SvmOutputOptions& options = {});

}  // namespace oprt
