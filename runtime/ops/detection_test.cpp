// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/detection.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "oprt/ops/shape.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// Highest first. clang-tidy trips over the standard library's stable_sort.
template <class Item, class Key>
void sort_stably(std::vector<Item>& items, const Key& key) {
  for (auto next = items.begin(); next != items.end(); ++next) {
    std::rotate(std::ranges::upper_bound(items.begin(), next, key(*next), std::greater(), key),
                next, next + 1);
  }
}

using Row = std::vector<double>;  ///< It ends in a box.
using Rows = std::vector<Row>;

/// Rows of `width` 4 (a box), 5 (a class first) or 6 (a class and a score first).
Rows draw_rows(const Draw& draw, Index count, Index width) {
  Rows rows(count);
  for (Row& row : rows) {
    const Row r = draw.tensor({5}, 0.1F, 0.5F).to_doubles();
    if (width > 4) row.push_back(static_cast<double>(draw.integer(0, 2)));
    if (width > 5) row.push_back(r[4]);
    row.insert(row.end(), {r[0] - 0.1, r[1] - 0.1, r[0] + r[2], r[1] + r[3]});
  }
  return rows;
}

/// A batch of `images`, which share `rows` evenly.
Tensor batch_of(const Rows& rows, Index images = 1, DType dtype = DType::float64) {
  Row values;
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  return tensor_of({images, std::ssize(rows) / images, std::ssize(rows[0])}, dtype, values);
}

Tensor draw_batch(const Draw& draw, Index images, Index count, Index width) {
  return batch_of(draw_rows(draw, images * count, width), images, draw.dtype());
}

Results all_of(const BoxTargets& targets) {
  return std::vector{targets.offsets, targets.mask, targets.classes};
}

OPERATOR_EXAMPLES() {
  const auto priors = [](Inputs x) { return prior_boxes(x[0], {{0.2F, 0.4F}, {1, 2}}); };
  const auto targets = [](Inputs x) {
    return all_of(box_targets(x[0], x[1], x[2], {.negative_mining_ratio = 3}));
  };
  const auto suppress = [](Inputs x) { return non_maximum_suppression(x[0]); };
  const auto detect = [](Inputs x) { return detect_boxes(x[0], x[1], x[2]); };
  examples.push_back(
      {"prior_boxes",
       [=](const Draw& draw) -> Example { return {{draw.tensor(draw.shape(4, 4))}, priors, {0}}; },
       [=]() -> LargeExample { return {{blank({1, 1, huge, 2})}, priors, {{1, 6 * huge, 4}}}; }});
  examples.push_back(
      {"box_targets",
       [=](const Draw& draw) -> Example {
         return {{draw_batch(draw, 1, 20, 4), draw_batch(draw, 2, 3, 5), draw.tensor({2, 4, 20})},
                 targets,
                 {0, 1, 2}};
       },
       [=]() -> LargeExample {
         return {{blank({1, huge, 4}), blank({2, 3, 5}), blank({2, 4, huge})},
                 targets,
                 {{2, 4 * huge}, {2, 4 * huge}, {2, huge}}};
       }});
  examples.push_back(
      {"non_maximum_suppression",
       [=](const Draw& draw) -> Example { return {{draw_batch(draw, 2, 20, 6)}, suppress, {0}}; },
       [=]() -> LargeExample { return {{blank({2, huge, 6})}, suppress, {{2, huge, 6}}}; }});
  examples.push_back(
      {"detect_boxes",
       [=](const Draw& draw) -> Example {
         return {{draw.tensor({2, 4, 20}, 0, 1), draw.tensor({2, 80}), draw_batch(draw, 1, 20, 4)},
                 detect,
                 {0, 1, 2}};
       },
       [=]() -> LargeExample {
         return {{blank({2, 4, huge}), blank({2, 4 * huge}), blank({1, huge, 4})},
                 detect,
                 {{2, huge, 6}}};
       }});
}

double overlap(const Row& first, const Row& second) {
  const auto a = first.end() - 4;
  const auto b = second.end() - 4;
  const double shared = std::max(0.0, std::min(a[2], b[2]) - std::max(a[0], b[0])) *
                        std::max(0.0, std::min(a[3], b[3]) - std::max(a[1], b[1]));
  return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared);
}

Rows suppressed(Rows rows, const SuppressionOptions& options) {
  const std::size_t count = rows.size();
  std::erase_if(rows, [&](const Row& row) { return row[1] < options.score_threshold; });
  sort_stably(rows, [](const Row& row) { return row[1]; });
  if (options.top_k > 0 && options.top_k < std::ssize(rows)) rows.resize(options.top_k);
  Rows kept;
  while (!rows.empty()) {
    const Row& best = kept.emplace_back(rows.front());
    std::erase_if(rows, [&](const Row& row) {
      return (options.across_classes || row[0] == best[0]) &&
             overlap(row, best) > options.overlap_threshold;
    });
  }
  kept.resize(count, Row(6, -1));
  return kept;
}

/// The class of each prior, from a list of all pairs, best first.
Row matched_classes(const Rows& priors, const Rows& objects, double threshold) {
  std::vector<Point> pairs = points_of({std::ssize(priors), std::ssize(objects)});
  const auto quality = [&](const Point& p) { return overlap(priors[p[0]], objects[p[1]]); };
  sort_stably(pairs, quality);
  Row classes(priors.size());
  std::vector<bool> served(objects.size());
  for (const Point& p : pairs) {
    if (quality(p) <= 1e-6 || classes[p[0]] > 0 || served[p[1]]) continue;
    classes[p[0]] = objects[p[1]][0] + 1;
    served[p[1]] = true;
  }
  for (const Point& p : pairs) {
    if (quality(p) > threshold && classes[p[0]] == 0) classes[p[0]] = objects[p[1]][0] + 1;
  }
  return classes;
}

class Detection : public BackendTest {
 protected:
  Draw draw{random, DType::float64};
};

TEST_F(Detection, PutsSizesThenRatiosAroundEachCell) {
  EXPECT_TRUE(holds(prior_boxes(counting({1, 1, 1, 1}), {{0.5, 1}, {1, 4}}), {1, 3, 4},
                    {0.25, 0.25, 0.75, 0.75, 0, 0, 1, 1, 0, 0.375, 1, 0.625}));
  // Square in pixels, on an image twice as wide as it is high.
  EXPECT_TRUE(holds(prior_boxes(counting({1, 1, 1, 2})), {1, 2, 4}, {0, 0, 0.5, 1, 0.5, 0, 1, 1}));
  const PriorBoxOptions placed{{0.5}, {1}, true, {0.5, 0.25}, {0, 1}};
  EXPECT_TRUE(holds(prior_boxes(counting({1, 1, 2, 1}), placed), {1, 2, 4},
                    {0, 0, 0.75, 0.25, 0, 0.25, 0.75, 0.75}));
}

TEST_F(Detection, EncodesAnObjectAgainstItsPrior) {
  const Tensor priors = batch_of({{0, 0, 0.4, 0.2}, {0.6, 0.6, 1, 1}});
  const Row end(5, -1);
  const Tensor objects = batch_of({{2, 0.2, 0, 0.4, 0.4}, end, end, {0, 0.6, 0.6, 1, 1}}, 2);
  const BoxTargets targets = box_targets(priors, objects, draw.tensor({2, 4, 2}));
  const float doubling = std::numbers::ln2_v<float> / 0.2F;
  std::vector<float> offsets{2.5, 5, -doubling, doubling};
  std::vector<float> mask{1, 1, 1, 1};
  offsets.resize(16);
  mask.resize(16);
  EXPECT_TRUE(holds(targets.offsets, {2, 8}, offsets, 1e-5));
  EXPECT_TRUE(holds(targets.mask, {2, 8}, mask));
  EXPECT_TRUE(holds(targets.classes, {2, 2}, {3, 0, -1, -1}));
}

TEST_F(Detection, MatchesPriorsInRandomCases) {
  for (int round = 0; round < 20; ++round) {
    const Rows priors = draw_rows(draw, draw.integer(1, 20), 4);
    const Rows objects = draw_rows(draw, draw.integer(1, 8), 5);
    const Tensor scores = draw.tensor({1, 4, std::ssize(priors)});
    const float threshold = draw.number(0.2F, 0.7F);
    const BoxTargets targets =
        box_targets(batch_of(priors), batch_of(objects), scores, {threshold});
    ASSERT_EQ(targets.classes.to_doubles(), matched_classes(priors, objects, threshold));
  }
}

TEST_F(Detection, KeepsTheHardestBackground) {
  const Row far{0.8, 0.8, 1, 1};
  const Tensor priors = batch_of({{0, 0, 0.5, 0.5}, {0, 0, 0.5, 0.2}, far, far, far});
  const Tensor objects = batch_of({{0, 0, 0, 0.5, 0.5}});
  const Tensor scores = batch_of({{0, 0, 5, 0, -2}, {0, 9, 7, 1, -2}});
  const auto classes = [&](float threshold, Index least) {
    return box_targets(priors, objects, scores, {0.5, -7, 2, threshold, least}).classes;
  };
  EXPECT_TRUE(holds(classes(0.5F, 0), {1, 5}, {1, 0, 0, -7, -7}));
  EXPECT_TRUE(holds(classes(0.3F, 0), {1, 5}, {1, -7, 0, 0, -7}));
  EXPECT_TRUE(holds(classes(0.3F, huge), {1, 5}, {1, -7, 0, 0, 0}));
}

TEST_F(Detection, SuppressesRandomCases) {
  for (int round = 0; round < 10; ++round) {
    const Rows rows = draw_rows(draw, 60, 6);
    const SuppressionOptions options{draw.number(0.1F, 0.7F), draw.number(0, 0.3F), draw.coin(),
                                     draw.integer(-20, 40)};
    Rows expected = suppressed({rows.begin(), rows.begin() + 30}, options);
    for (const Row& row : suppressed({rows.begin() + 30, rows.end()}, options)) {
      expected.push_back(row);
    }
    ASSERT_TRUE(near(non_maximum_suppression(batch_of(rows, 2), options), batch_of(expected, 2)));
  }
}

TEST_F(Detection, DropsEmptyRowsAndNanScores) {
  const Row real{1, 0.5, 0, 0, 1, 1};
  const Row none(6, -1);
  const Tensor rows = batch_of({{-1, 0.9, 0, 0, 1, 1}, {1, std::nan(""), 0, 0, 1, 1}, real});
  EXPECT_TRUE(
      near(non_maximum_suppression(rows, {.across_classes = true}), batch_of({real, none, none})));
}

TEST_F(Detection, FindsTheObjectsWhoseTargetsItIsGiven) {
  const Tensor priors = prior_boxes(draw.tensor({1, 1, 3, 3}), {{0.3F, 0.5F}, {1, 2}});
  const Tensor objects = batch_of({{1, 0.1, 0.2, 0.5, 0.6}, {0, 0.5, 0.4, 1.1, 0.9}}, 2);
  const BoxTargets targets = box_targets(priors, objects, draw.tensor({2, 3, 27}));
  const auto class_of = by_point(targets.classes);
  const Tensor certain = tabulate(
      {2, 3, 27},
      [&](const Point& p) { return class_of({p[0], p[2]}) == static_cast<double>(p[1]); },
      DType::float64);
  const auto best_two = [&](bool clip) {
    return slice(detect_boxes(certain, targets.offsets, priors, {.clip = clip}), {{1, 0, 2}});
  };
  const Row first{1, 1, 0.1, 0.2, 0.5, 0.6};
  const Row none(6, -1);
  EXPECT_TRUE(
      near(best_two(false), batch_of({first, none, {0, 1, 0.5, 0.4, 1.1, 0.9}, none}, 2), 1e-9));
  EXPECT_TRUE(
      near(best_two(true), batch_of({first, none, {0, 1, 0.5, 0.4, 1, 0.9}, none}, 2), 1e-9));
}

TEST_F(Detection, RefusesBadOptionsAndShapes) {
  const Tensor features = counting({1, 1, 2, 2});
  const Tensor priors = prior_boxes(features);
  const Tensor scores = counting({1, 2, 4});
  EXPECT_TRUE(refuses([&] { prior_boxes(features, {.sizes = {}}); }, {"sizes is empty"}));
  EXPECT_TRUE(refuses([&] { prior_boxes(features, {.ratios = {-1}}); }, {"ratios has -1"}));
  EXPECT_TRUE(refuses([&] { box_targets(priors, counting({2, 1, 5}), scores); },
                      {"box_targets: the objects are (2, 1, 5), but must be (1, most, 5)"}));
  EXPECT_TRUE(refuses([&] { detect_boxes(scores, counting({1, 16}), priors, {{2}}); },
                      {"detect_boxes: overlap_threshold is 2"}));
}

}  // namespace
}  // namespace oprt::test
