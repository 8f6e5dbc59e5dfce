// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "ops/normalize.h"

namespace oprt::ops {

/// Without a number of groups, each channel is one: that is instance norm.
class GroupNormAttributes : public Operator {
 public:
  GroupNormAttributes(std::string_view name, std::optional<Index> groups, float epsilon)
      : Operator(name), groups_(groups), epsilon_(epsilon) {}

  std::optional<Index> groups() const { return groups_; }
  float epsilon() const { return epsilon_; }

  /// Where gamma has a value for each group, a group counts as one channel.
  NormGeometry geometry(const Call& call) const;

  std::string attributes() const override;

 private:
  std::optional<Index> groups_;
  float epsilon_;
};

/// Inputs: x, gamma, beta. Outputs: y, and the means and biased variances, (N, groups).
class GroupNorm final : public GroupNormAttributes {
 public:
  GroupNorm(std::optional<Index> groups, float epsilon)
      : GroupNormAttributes(groups ? "group_norm" : "instance_norm", groups, epsilon) {}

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
class GroupNormBackward final : public GroupNormAttributes {
 public:
  GroupNormBackward(std::optional<Index> groups, float epsilon)
      : GroupNormAttributes(groups ? "group_norm_backward" : "instance_norm_backward", groups,
                            epsilon) {}

  Types infer(const Types& inputs) const override { return norm_gradient_types(inputs); }
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    normalize_backward(run, geometry(run.call()), epsilon(), true);
  }
};

}  // namespace oprt::ops
