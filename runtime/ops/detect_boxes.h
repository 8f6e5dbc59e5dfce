// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/boxes.h"
#include "ops/shortlist.h"

namespace oprt::ops {

/// The length of a row of detections: a class, a score and a box.
inline constexpr Index detection_width = 6;

/// Inputs: probabilities, offsets and priors. Gives a row of detections for each prior.
class DecodeBoxes final : public Operator {
 public:
  explicit DecodeBoxes(const DetectionOptions& options)
      : Operator("detect_boxes"), options_(options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Shape& shape = run.call().input_shape();
    const Index classes = shape[1] - 1;
    const Index count = shape[2];
    const BoxVariances scale = options_.variances;
    const bool clip = options_.clip;
    const Reader probabilities = run.input(0);
    const Reader offsets = run.input(1);
    const Reader priors = run.input(2);
    const Writer y = run.output();
    run.for_each(shape[0] * count, 100 + 2 * classes, [=] OPRT_PORTABLE(Index i) {
      const Index first = (i / count * (classes + 1) + 1) * count + i % count;
      Index best = 0;
      for (Index c = 1; c < classes; ++c) {
        const double so_far = probabilities[first + best * count];
        if (probabilities[first + c * count] > so_far || std::isnan(so_far)) best = c;
      }
      const Box prior = Box::read(priors, 4 * (i % count));
      const Box box = Box::around(prior.x() + offsets[4 * i] * scale[0] * prior.width(),
                                  prior.y() + offsets[4 * i + 1] * scale[1] * prior.height(),
                                  prior.width() * std::exp(offsets[4 * i + 2] * scale[2]),
                                  prior.height() * std::exp(offsets[4 * i + 3] * scale[3]));
      y.set_integer(detection_width * i, best);
      y.copy(detection_width * i + 1, probabilities, first + best * count);
      (clip ? box.clipped() : box).write(y, detection_width * i + 2);
    });
  }

 private:
  DetectionOptions options_;
};

/// Finds the survivors among the `count` rows of one image.
struct Suppressor {
  SuppressionOptions options;
  Reader rows;
  Index count;
  double* scores;  ///< Scratch memory, for each row of all images.

  OPRT_PORTABLE double label(Index row) const { return rows[detection_width * row]; }
  OPRT_PORTABLE Box box(Index row) const { return Box::read(rows, detection_width * row + 2); }

  /// Puts the rows that take part in `ranked`, best first, and gives their number.
  OPRT_PORTABLE Index rank(Index image, Index* ranked) const {
    Shortlist best(ranked, options.top_k > 0 ? options.top_k : count, ScoreOrder{scores});
    for (Index row = image * count; row < (image + 1) * count; ++row) {
      scores[row] = rows[detection_width * row + 1];
      if (label(row) >= 0 && scores[row] >= options.score_threshold) best.offer(row);
    }
    return best.sort();
  }

  OPRT_PORTABLE bool survives(Index row, const Index* better, Index better_count) const {
    const Box own = box(row);
    for (Index k = 0; k < better_count; ++k) {
      const bool competes = options.across_classes || label(better[k]) == label(row);
      if (competes && own.overlap(box(better[k])) > options.overlap_threshold) return false;
    }
    return true;
  }

  /// Puts them in `kept`, best first, and gives their number.
  OPRT_PORTABLE Index survivors(Index image, Index* kept) const {
    const Index candidates = rank(image, kept);
    Index found = 0;
    for (Index k = 0; k < candidates; ++k) {
      if (survives(kept[k], kept, found)) kept[found++] = kept[k];
    }
    return found;
  }
};

class NonMaximumSuppression final : public Operator {
 public:
  explicit NonMaximumSuppression(const SuppressionOptions& options)
      : Operator("non_maximum_suppression"), options_(options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Index images = run.call().input_shape()[0];
    const Index count = run.call().input_shape()[1];
    const Suppressor suppressor{options_, run.input(), count,
                                run.template scratch<double>(images * count)};
    auto* const scratch = run.template scratch<Index>(images * count);
    const Writer y = run.output();
    run.for_each(images, 200 * count, [=] OPRT_PORTABLE(Index image) {
      Index* const kept = scratch + image * count;
      const Index found = suppressor.survivors(image, kept);
      for (Index k = 0, i = detection_width * image * count; k < count; ++k) {
        for (Index field = 0; field < detection_width; ++field, ++i) {
          y.set(i, k < found ? suppressor.rows[detection_width * kept[k] + field] : -1);
        }
      }
    });
  }

 private:
  SuppressionOptions options_;
};

}  // namespace oprt::ops
