// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oprt/ops/normalization.h"
#include "ops/normalize.h"

namespace oprt::ops {

class LayerNormAttributes : public Operator {
 public:
  LayerNormAttributes(std::string_view name, const LayerNormOptions& options)
      : Operator(name), options_(options) {}

  const LayerNormOptions& options() const { return options_; }
  float epsilon() const { return options_.epsilon; }
  NormGeometry geometry(const Call& call) const {
    return {split_at(call.input_shape(), options_.axis), NormSets::lines};
  }

  std::string attributes() const override;

 private:
  LayerNormOptions options_;
};

/// Inputs: x, gamma, beta. Outputs: y, and a vector each of the lines' means and biased variances.
class LayerNorm final : public LayerNormAttributes {
 public:
  explicit LayerNorm(const LayerNormOptions& options)
      : LayerNormAttributes("layer_norm", options) {}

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
class LayerNormBackward final : public LayerNormAttributes {
 public:
  explicit LayerNormBackward(const LayerNormOptions& options)
      : LayerNormAttributes("layer_norm_backward", options) {}

  Types infer(const Types& inputs) const override { return norm_gradient_types(inputs); }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    normalize_backward(run, geometry(run.call()), epsilon(), true);
  }
};

}  // namespace oprt::ops
