// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/random.h"
#include "oprt/tensor.h"

namespace oprt {

enum class ActivationKind { relu, sigmoid, tanh, softplus, softsign };

/// Applies `kind` to each element.
Tensor activation(const Tensor& x, ActivationKind kind);

Tensor relu(const Tensor& x);  ///< The gradient at 0 is 0.
Tensor sigmoid(const Tensor& x);
Tensor tanh(const Tensor& x);
Tensor softplus(const Tensor& x);                 ///< log(1 + exp(x)), MXNet's `softrelu`.
Tensor softsign(const Tensor& x);                 ///< x / (1 + |x|)
Tensor leaky_relu(const Tensor& x, float slope);  ///< slope * x where x is not positive.
Tensor elu(const Tensor& x, float alpha);         ///< alpha * (exp(x) - 1) where x is not positive.
Tensor selu(const Tensor& x);                     ///< 1.0507 * elu(x, 1.6733)
Tensor gelu(const Tensor& x);                     ///< The exact form, with erf.
Tensor silu(const Tensor& x);                     ///< x * sigmoid(x)
Tensor hard_swish(const Tensor& x);               ///< x * hard_sigmoid(x, 1 / 6, 0.5)

/// alpha * x + beta, clipped to [0, 1].
Tensor hard_sigmoid(const Tensor& x, float alpha = 0.2F, float beta = 0.5F);

/// leaky_relu with learned slopes, whose shape broadcasts to that of `x`.
Tensor prelu(const Tensor& x, const Tensor& slope);

struct SoftmaxOptions {
  std::int64_t axis = -1;
};

/// exp(x) divided by its sum along an axis. Large inputs do not overflow.
Tensor softmax(const Tensor& x, const SoftmaxOptions& options = {});
Tensor log_softmax(const Tensor& x, const SoftmaxOptions& options = {});

struct DropoutOptions {
  float p = 0.5F;       ///< The chance of dropping, from 0 to 1.
  bool always = false;  ///< Drop outside training too.
  Axes axes{};          ///< Along these, elements share their fate.
};

/// In training, zeroes elements at random and divides the others by 1 - p. Otherwise gives `x`.
/// The mask depends on `random` alone, so it is the same on every back end.
Tensor dropout(const Tensor& x, Random& random, const DropoutOptions& options = {});

}  // namespace oprt
