// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "oprt/tensor.h"

// The parts of an SSD detector, after MXNet's MultiBox operators. A box is (left, top, right,
// bottom), as fractions of the image. No gradient flows through these.

namespace oprt {

struct PriorBoxOptions {
  std::vector<float> sizes{1};   ///< Fractions of the image's height.
  std::vector<float> ratios{1};  ///< Width over height.
  bool clip = false;             ///< To the image.
  std::array<float, 2> steps{};  ///< Between centres, down and across. 0 is one cell.
  std::array<float, 2> offsets{0.5F, 0.5F};
};

/// Boxes (1, priors, 4) around each cell of `features` (N, C, H, W), row by row: every size at the
/// first ratio, then the first size at the other ratios.
Tensor prior_boxes(const Tensor& features, const PriorBoxOptions& options = {});

/// What the offsets of the centre (x, y) and the logarithms of width and height are divided by.
using BoxVariances = std::array<float, 4>;

struct BoxTargetOptions {
  float overlap_threshold = 0.5F;
  float ignore_label = -1;
  /// If positive, only this many background priors per matched one are kept: those that the scores
  /// least take for background. The others get `ignore_label`.
  float negative_mining_ratio = -1;
  float negative_mining_threshold = 0.5F;  ///< Only priors that overlap less can be kept so.
  std::int64_t minimum_negative_samples = 0;
  BoxVariances variances{0.1F, 0.1F, 0.2F, 0.2F};
};

struct BoxTargets {
  Tensor offsets;  ///< (N, priors * 4)
  Tensor mask;     ///< (N, priors * 4): 1 for a matched prior.
  Tensor classes;  ///< (N, priors): 0 for background, else the object's class + 1.
};

/// Gives each object its best prior, and each other prior the object that it overlaps by more than
/// the threshold. `objects` is (N, most, 5): a class and a box, ended by a class of -1. `scores` is
/// (N, classes + 1, priors), before softmax. Every prior of an image with no object is ignored.
BoxTargets box_targets(const Tensor& priors, const Tensor& objects, const Tensor& scores,
                       const BoxTargetOptions& options = {});

struct SuppressionOptions {
  float overlap_threshold = 0.5F;  ///< A box that overlaps a better one by more than this goes.
  float score_threshold = 0.01F;   ///< So does one that scores less than this.
  bool across_classes = false;
  std::int64_t top_k = -1;  ///< If positive, only the best so many take part.
};

/// Each row of `detections` (N, count, 6) is a class, a score and a box; a negative class marks an
/// empty row. Gives the survivors, best first, and then rows of -1.
Tensor non_maximum_suppression(const Tensor& detections, const SuppressionOptions& options = {});

struct DetectionOptions {
  SuppressionOptions suppression{};
  bool clip = true;
  BoxVariances variances{0.1F, 0.1F, 0.2F, 0.2F};
};

/// Moves each prior by `offsets` (N, priors * 4), gives it its likeliest class but background from
/// `probabilities` (N, classes + 1, priors), and applies non_maximum_suppression.
Tensor detect_boxes(const Tensor& probabilities, const Tensor& offsets, const Tensor& priors,
                    const DetectionOptions& options = {});

}  // namespace oprt
