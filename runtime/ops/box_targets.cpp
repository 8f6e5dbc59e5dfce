// SPDX-License-Identifier: Apache-2.0
#include "ops/box_targets.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/number.h"

namespace oprt::ops {

Types MatchPriors::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Index priors = count_priors(inputs[0].shape);
  require_class_scores("scores", inputs[2].shape, priors);
  const Index images = inputs[2].shape[0];
  if (const Shape& s = inputs[1].shape; s.rank() != 3 || s[0] != images || s[2] != 5) {
    throw Error(concat("the objects are ", s, ", but must be (", images, ", most, 5)"));
  }
  require_fraction("overlap_threshold", options_.overlap_threshold);
  require_number("negative_mining_ratio", options_.negative_mining_ratio);
  require_fraction("negative_mining_threshold", options_.negative_mining_threshold);
  require_at_least("minimum_negative_samples", options_.minimum_negative_samples, 0);
  require_positive_values("variances", options_.variances);
  const TensorType per_side{{images, 4 * priors}, dtype};
  return {per_side, per_side, {{images, priors}, dtype}};
}

void MatchPriors::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::BoxTargets oprt::box_targets(const Tensor& priors, const Tensor& objects,
                                   const Tensor& scores, const BoxTargetOptions& options) {
  const Tensors outputs = invoke_all<ops::MatchPriors>({priors, objects, scores}, options);
  return {outputs[0], outputs[1], outputs[2]};
}
