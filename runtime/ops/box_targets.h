// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/boxes.h"
#include "ops/folds.h"
#include "ops/shortlist.h"

namespace oprt::ops {

/// Decides what each prior of one image is trained towards.
struct PriorMatcher {
  // What a prior may have in place of an object's number.
  static constexpr Index ignored = -1;
  static constexpr Index background = -2;

  struct Match {
    Index with;
    double overlap;
  };

  BoxTargetOptions options;
  Reader priors;
  Reader objects;
  Reader scores;
  Index prior_count;
  Index most_objects;
  Index class_count;  ///< With the background.

  // Scratch memory. An object without a best prior has `ignored`.
  Index* assigned;    ///< For each prior.
  double* hardness;   ///< For each prior.
  Index* ranked;      ///< For each prior.
  Match* best_prior;  ///< For each object, the best that was free when it last looked.

  Index image = 0;
  Index object_count = 0;

  OPRT_PORTABLE PriorMatcher for_image(Index n) const {
    PriorMatcher one = *this;
    one.assigned += n * prior_count;
    one.hardness += n * prior_count;
    one.ranked += n * prior_count;
    one.best_prior += n * most_objects;
    one.image = n;
    while (one.object_count < most_objects && one.label(one.object_count) >= 0) ++one.object_count;
    return one;
  }

  OPRT_PORTABLE Box prior(Index p) const { return Box::read(priors, 4 * p); }
  OPRT_PORTABLE double label(Index o) const { return objects[5 * (image * most_objects + o)]; }
  OPRT_PORTABLE Box object(Index o) const {
    return Box::read(objects, 5 * (image * most_objects + o) + 1);
  }

  OPRT_PORTABLE Match best_free_prior(Index o) const {
    const Box box = object(o);
    Match best{ignored, 1e-6};
    for (Index p = 0; p < prior_count; ++p) {
      const double overlap = assigned[p] == ignored ? box.overlap(prior(p)) : 0;
      if (overlap > best.overlap) best = {p, overlap};
    }
    return best;
  }

  OPRT_PORTABLE Match best_object(Index p) const {
    const Box box = prior(p);
    Match best{ignored, 0};
    for (Index o = 0; o < object_count; ++o) {
      const double overlap = box.overlap(object(o));
      if (overlap > best.overlap) best = {o, overlap};
    }
    return best;
  }

  /// Pairs the object and the free prior that overlap most. False if no pair overlaps.
  OPRT_PORTABLE bool pair_best() const {
    Match winner{ignored, 0};
    for (Index o = 0; o < object_count; ++o) {
      Match& best = best_prior[o];
      if (best.with != ignored && assigned[best.with] != ignored) best = best_free_prior(o);
      if (best.with != ignored && best.overlap > winner.overlap) winner = {o, best.overlap};
    }
    if (winner.with == ignored) return false;
    assigned[best_prior[winner.with].with] = winner.with;
    best_prior[winner.with].with = ignored;
    return true;
  }

  /// Gives the number of priors that have an object.
  OPRT_PORTABLE Index match_objects() const {
    for (Index o = 0; o < object_count; ++o) best_prior[o] = best_free_prior(o);
    Index matched = 0;
    while (pair_best()) ++matched;
    for (Index p = 0; p < prior_count && options.overlap_threshold > 0; ++p) {
      if (assigned[p] != ignored) continue;
      if (const Match best = best_object(p); best.overlap > options.overlap_threshold) {
        assigned[p] = best.with;
        ++matched;
      }
    }
    return matched;
  }

  /// The cross entropy of prior `p` as background. Scores that are NaN give the least.
  OPRT_PORTABLE double background_loss(Index p) const {
    const Index first = image * class_count * prior_count + p;
    LogSumExpFold all;
    for (Index c = 0; c < class_count; ++c) all.add(scores, first + c * prior_count);
    const double loss = all.largest - scores[first] + std::log(all.sum);
    return std::isnan(loss) ? 0 : loss;
  }

  OPRT_PORTABLE void mine_background(Index matched) const {
    // In float, so that 10 times a ratio of 0.7 is 7.
    const float share = static_cast<float>(matched) * options.negative_mining_ratio;
    const Index least = options.minimum_negative_samples;
    const Index wanted = element::truncate(share, least, INT64_MAX);
    Shortlist hardest(ranked, wanted, ScoreOrder{hardness});
    for (Index p = 0; p < prior_count; ++p) {
      if (assigned[p] != ignored) continue;
      if (best_object(p).overlap >= options.negative_mining_threshold) continue;
      hardness[p] = background_loss(p);
      hardest.offer(p);
    }
    for (Index k = hardest.sort(); k-- > 0;) assigned[ranked[k]] = background;
  }

  OPRT_PORTABLE void assign() const {
    for (Index p = 0; p < prior_count; ++p) assigned[p] = ignored;
    if (object_count == 0) return;
    const Index matched = match_objects();
    if (options.negative_mining_ratio > 0) {
      mine_background(matched);
      return;
    }
    for (Index p = 0; p < prior_count; ++p) {
      if (assigned[p] == ignored) assigned[p] = background;
    }
  }

  /// What detect_boxes would need to move prior `p` onto its object.
  OPRT_PORTABLE std::array<double, 4> offsets(Index p) const {
    if (assigned[p] < 0) return {};
    const Box from = prior(p);
    const Box to = object(assigned[p]);
    return {(to.x() - from.x()) / from.width() / options.variances[0],
            (to.y() - from.y()) / from.height() / options.variances[1],
            std::log(to.width() / from.width()) / options.variances[2],
            std::log(to.height() / from.height()) / options.variances[3]};
  }

  OPRT_PORTABLE double target_class(Index p) const {
    if (assigned[p] >= 0) return label(assigned[p]) + 1;
    return assigned[p] == background ? 0 : options.ignore_label;
  }
};

/// Inputs: priors, objects and scores. Outputs: the members of BoxTargets.
class MatchPriors final : public Operator {
 public:
  explicit MatchPriors(const BoxTargetOptions& options)
      : Operator("box_targets"), options_(options) {}

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  bool stops_gradient() const override { return true; }

  template <class Run>
  void compute(Run& run) const {
    const Shape& scores = run.call().input_shape(2);
    const Index images = scores[0];
    const Index priors = scores[2];
    const Index objects = run.call().input_shape(1)[1];
    const PriorMatcher all{
        .options = options_,
        .priors = run.input(0),
        .objects = run.input(1),
        .scores = run.input(2),
        .prior_count = priors,
        .most_objects = objects,
        .class_count = scores[1],
        .assigned = run.template scratch<Index>(images * priors),
        .hardness = run.template scratch<double>(images * priors),
        .ranked = run.template scratch<Index>(images * priors),
        .best_prior = run.template scratch<PriorMatcher::Match>(images * objects)};
    const Writer offsets = run.output(0);
    const Writer mask = run.output(1);
    const Writer classes = run.output(2);
    run.for_each(images, 40 * priors * (objects + scores[1]), [=] OPRT_PORTABLE(Index n) {
      const PriorMatcher matcher = all.for_image(n);
      matcher.assign();
      for (Index p = 0, i = n * priors; p < priors; ++p, ++i) {
        classes.set(i, matcher.target_class(p));
        const std::array<double, 4> values = matcher.offsets(p);
        for (Index k = 0; k < 4; ++k) {
          offsets.set(4 * i + k, values[k]);
          mask.set(4 * i + k, matcher.assigned[p] >= 0 ? 1 : 0);
        }
      }
    });
  }

 private:
  BoxTargetOptions options_;
};

}  // namespace oprt::ops
