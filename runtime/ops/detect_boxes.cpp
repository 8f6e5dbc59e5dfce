// SPDX-License-Identifier: Apache-2.0
#include "ops/detect_boxes.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/number.h"

namespace oprt::ops {

Types DecodeBoxes::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Index priors = count_priors(inputs[2].shape);
  require_class_scores("probabilities", inputs[0].shape, priors);
  const Index images = inputs[0].shape[0];
  require_shape("the tensor of offsets", inputs[1].shape, {images, 4 * priors});
  require_positive_values("variances", options_.variances);
  return {{{images, priors, detection_width}, dtype}};
}

void DecodeBoxes::reference(const Call& call) const {
  run_on_host(*this, call);
}

Types NonMaximumSuppression::infer(const Types& inputs) const {
  require_floating(inputs);
  if (const Shape& s = inputs[0].shape; s.rank() != 3 || s[2] != detection_width) {
    throw Error(concat("the detections are ", s, ", but must be (N, count, 6)"));
  }
  require_fraction("overlap_threshold", options_.overlap_threshold);
  require_number("score_threshold", options_.score_threshold);
  return {inputs[0]};
}

void NonMaximumSuppression::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

namespace oprt {

Tensor non_maximum_suppression(const Tensor& detections, const SuppressionOptions& options) {
  return invoke<ops::NonMaximumSuppression>({detections}, options);
}

Tensor detect_boxes(const Tensor& probabilities, const Tensor& offsets, const Tensor& priors,
                    const DetectionOptions& options) {
  const Tensors inputs{probabilities, offsets, priors};
  return compose("detect_boxes", inputs, [&] {
    return non_maximum_suppression(invoke<ops::DecodeBoxes>(inputs, options), options.suppression);
  });
}

}  // namespace oprt
