// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "oprt/nn/optimizers.h"

// One step of an optimizer. Inputs: a parameter, its gradient, and its moments. Outputs: the new
// parameter and moments.

namespace oprt::ops {

/// Squares of gradients would vanish in float16.
constexpr DType moment_type(DType parameter) {
  return parameter == DType::float16 ? DType::float32 : parameter;
}

class Update : public Operator {
 public:
  using Operator::Operator;

  Types infer(const Types& inputs) const override;
  bool stops_gradient() const override { return true; }
};

/// Its moment, the velocity, may be left out.
class SgdUpdate final : public Update {
 public:
  explicit SgdUpdate(const nn::SgdOptions& options) : Update("sgd_update"), options_(options) {}

  std::string attributes() const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const nn::SgdOptions o = options_;
    const Reader x = run.input(0);
    const Reader gradient = run.input(1);
    const Reader velocity = run.input(2);
    const Writer new_x = run.output(0);
    const Writer new_velocity = velocity ? run.output(1) : Writer{};
    run.for_each(run.call().input_shape().elements(), 6, [=] OPRT_PORTABLE(Index i) {
      double direction = gradient[i] + o.weight_decay * x[i];
      if (velocity) {
        direction += o.momentum * velocity[i];
        new_velocity.set(i, direction);
      }
      new_x.set(i, x[i] - o.rate * direction);
    });
  }

 private:
  nn::SgdOptions options_;
};

/// Its moments are the moving means of the gradient and of its square.
class AdamUpdate final : public Update {
 public:
  /// `step` counts from 1.
  AdamUpdate(const nn::AdamOptions& options, Index step)
      : Update("adam_update"), options_(options), step_(step) {}

  std::string attributes() const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const nn::AdamOptions o = options_;
    // The moments start at zero, and so are too small at first.
    const double stride = o.rate / (1 - std::pow(o.beta1, static_cast<double>(step_)));
    const double square_gain = 1 / (1 - std::pow(o.beta2, static_cast<double>(step_)));
    const double kept = 1 - o.rate * o.weight_decay;
    const Reader x = run.input(0);
    const Reader gradient = run.input(1);
    const Reader mean = run.input(2);
    const Reader square = run.input(3);
    const Writer new_x = run.output(0);
    const Writer new_mean = run.output(1);
    const Writer new_square = run.output(2);
    run.for_each(run.call().input_shape().elements(), 20, [=] OPRT_PORTABLE(Index i) {
      const double g = gradient[i];
      const double m = o.beta1 * mean[i] + (1 - o.beta1) * g;
      const double v = o.beta2 * square[i] + (1 - o.beta2) * g * g;
      new_mean.set(i, m);
      new_square.set(i, v);
      new_x.set(i, kept * x[i] - stride * m / (std::sqrt(v * square_gain) + o.epsilon));
    });
  }

 private:
  nn::AdamOptions options_;
  Index step_;
};

}  // namespace oprt::ops
