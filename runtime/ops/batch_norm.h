// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oprt/ops/normalization.h"
#include "ops/normalize.h"

namespace oprt::ops {

/// Gamma always counts: for `fix_gamma`, batch_norm() has already put ones in its place.
class BatchNormAttributes : public Operator {
 public:
  BatchNormAttributes(std::string_view name, const BatchNormOptions& options)
      : Operator(name), options_(options) {}

  const BatchNormOptions& options() const { return options_; }
  float epsilon() const { return options_.epsilon; }
  NormGeometry geometry(const Call& call) const {
    return {split_at(call.input_shape(), options_.axis), NormSets::channels};
  }

  std::string attributes() const override;

 protected:
  /// Checks the inputs of a forward operator, and gives the shape of a value per channel.
  Shape check(const Types& inputs) const;

 private:
  BatchNormOptions options_;
};

/// With given statistics. Inputs: x, gamma, beta, mean, variance.
class BatchNorm final : public BatchNormAttributes {
 public:
  explicit BatchNorm(const BatchNormOptions& options)
      : BatchNormAttributes("batch_norm", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const NormGeometry g = geometry(run.call());
    normalize(run, g, given_statistics(run, g.sets(), 3, epsilon()));
  }
};

/// Inputs: x, gamma, beta. Outputs: y, and the batch's mean and biased variance.
class BatchNormTraining final : public BatchNormAttributes {
 public:
  explicit BatchNormTraining(const BatchNormOptions& options)
      : BatchNormAttributes("batch_norm", options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const NormGeometry g = geometry(run.call());
    normalize(run, g, measured_statistics(run, g, epsilon()));
  }
};

/// Inputs: x, gamma, mean, variance, dy. Outputs: the gradients of x, gamma and beta.
class BatchNormBackward final : public BatchNormAttributes {
 public:
  BatchNormBackward(const BatchNormOptions& options, bool training)
      : BatchNormAttributes("batch_norm_backward", options), training_(training) {}

  /// Whether the statistics are the batch's own, rather than constants.
  bool training() const { return training_; }

  Types infer(const Types& inputs) const override { return norm_gradient_types(inputs); }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    normalize_backward(run, geometry(run.call()), epsilon(), training_);
  }

 private:
  bool training_;
};

/// Inputs: a moving statistic, and that of a batch. Gives the next value of the first.
class MovingAverage final : public Operator {
 public:
  explicit MovingAverage(float momentum) : Operator("batch_norm"), momentum_(momentum) {}

  Types infer(const Types& inputs) const override { return {inputs[0]}; }
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const double momentum = momentum_;
    const Reader moving = run.input(0);
    const Reader batch = run.input(1);
    const Writer next = run.output();
    run.for_each(run.call().output_shape().elements(), 4, [=] OPRT_PORTABLE(Index i) {
      const double kept = momentum * moving[i];
      const double added = (1 - momentum) * batch[i];
      next.set(i, kept + added, 4 * unit_roundoff * (std::fabs(kept) + std::fabs(added)));
    });
  }

 private:
  float momentum_;
};

}  // namespace oprt::ops
