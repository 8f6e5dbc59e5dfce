// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <utility>

#include "ops/cast.h"

namespace oprt::ops {

/// The last step of MXNet's `...Output` operators. Inputs: a prediction, the x that it was made of,
/// and the label. Gives the prediction. On the way back, only x gets a gradient, so
/// the operators that made the prediction are passed over.
class ImpliedLoss final : public Copy {
 public:
  struct Arguments {
    Tensor prediction;
    Tensor label;
    Tensor incoming;  ///< The gradient of the output.
  };
  using Gradient = std::function<Tensor(const Arguments&)>;

  explicit ImpliedLoss(Gradient gradient) : Copy("implied_loss"), gradient_(std::move(gradient)) {}

  Types infer(const Types& inputs) const override;
  Tensors backward(const Backward& pass) const override;

 private:
  Gradient gradient_;
};

}  // namespace oprt::ops
