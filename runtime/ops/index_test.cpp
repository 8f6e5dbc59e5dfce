// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/index.h"

#include <cmath>

#include "oprt/autograd.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// For take_along on `axis`: shorter than `shape` on some of the others.
Tensor draw_indices_along(const Draw& draw, const Shape& shape, Index axis) {
  Point lengths(shape.begin(), shape.end());
  for (const Index other : some_axes(draw, shape)) lengths[other] = draw.integer(1, shape[other]);
  lengths[axis] = draw.integer(1, 2 * shape[axis]);
  return draw.indices(Shape(lengths), shape[axis]);
}

Example draw_take(const Draw& draw) {
  const Shape shape = draw.shape(1, 3);
  const Index axis = draw.axis(shape);
  return {{draw.tensor(shape), draw.indices(draw.shape(0, 2), shape[axis])},
          [=](Inputs x) { return take(x[0], x[1], axis); }};
}

Example draw_take_along(const Draw& draw) {
  const Shape shape = draw.shape();
  const Index axis = draw.axis(shape);
  return {{draw.tensor(shape), draw_indices_along(draw, shape, axis)},
          [=](Inputs x) { return take_along(x[0], x[1], axis); }};
}

OperatorExamples of_scatter(const char* name, ScatterKind kind) {
  const auto draw_case = [=](const Draw& draw) -> Example {
    const Shape shape = draw.shape();
    const Index axis = draw.axis(shape);
    const Tensor indices = draw_indices_along(draw, shape, axis);
    return {{draw.tensor(shape), indices, draw.tensor(indices.shape())},
            [=](Inputs x) { return scatter_along(x[0], x[1], x[2], axis, kind); }};
  };
  return {name, draw_case, [=]() -> LargeExample {
            return {{blank({huge}), blank({3}, DType::int64), blank({3})},
                    [=](Inputs x) { return scatter_along(x[0], x[1], x[2], 0, kind); },
                    {{huge}}};
          }};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"take", draw_take, []() -> LargeExample {
                        return {{blank({3, 2}), blank({huge}, DType::int64)},
                                [](Inputs x) { return take(x[0], x[1]); },
                                {{huge, 2}}};
                      }});
  examples.push_back({"take_along", draw_take_along, []() -> LargeExample {
                        return {{blank({3}), blank({huge}, DType::int64)},
                                [](Inputs x) { return take_along(x[0], x[1], 0); },
                                {{huge}}};
                      }});
  examples.push_back(of_scatter("scatter_along/replace", ScatterKind::replace));
  examples.push_back(of_scatter("scatter_along/add", ScatterKind::add));

  const auto embed = [](Inputs x) { return embedding(x[0], x[1]); };
  examples.push_back(
      {"embedding",
       [=](const Draw& draw) -> Example {
         return {{draw.tensor(draw.shape(0, 2), -2, 9), draw.tensor({7, 5})}, embed, {0}};
       },
       [=]() -> LargeExample { return {{blank({huge}), blank({huge, 2})}, embed, {{huge, 2}}}; }});
  examples.push_back(
      {"one_hot",
       [](const Draw& draw) -> Example {
         return {{draw.indices(draw.shape(), 6)}, [](Inputs x) { return one_hot(x[0], 5); }, {0}};
       },
       []() -> LargeExample {
         return {
             {blank({2}, DType::int64)}, [](Inputs x) { return one_hot(x[0], huge); }, {{2, huge}}};
       }});
}

class Indexing : public BackendTest {
 protected:
  Draw draw{random};
};

TEST_F(Indexing, TakesSlices) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(holds(take(x, Tensor::from<Index>({}, {1})), {3}, {3, 4, 5}));
  EXPECT_TRUE(holds(take(x, Tensor::from({2, 1}, {-1, 0}), 1), {2, 2, 1}, {2, 0, 5, 3}));
  EXPECT_TRUE(holds(take(x, counting({0})), {0, 3}, {}));
}

TEST_F(Indexing, TakesRandomCases) {
  for (int round = 0; round < 10; ++round) {
    const Tensor x = draw.tensor(sizeable_shape(draw));
    const Index axis = draw.axis(x.shape());
    const Index count = draw.integer(1, 2 * x.shape()[axis]);
    const Point picks = draw.integers(count, 0, x.shape()[axis] - 1);
    const auto value = by_point(x);
    const Tensor expected = tabulate(ops::with_axis_length(x.shape(), axis, count), [&](Point p) {
      p[axis] = picks[p[axis]];
      return value(p);
    });
    ASSERT_TRUE(near(take(x, Tensor::from({count}, picks), axis), expected));
  }
}

TEST_F(Indexing, TakesAndScattersAlongAnAxisInRandomCases) {
  for (int round = 0; round < 10; ++round) {
    const Tensor x = draw.tensor(sizeable_shape(draw));
    const Index axis = draw.axis(x.shape());
    const Tensor indices = draw_indices_along(draw, x.shape(), axis);
    const Tensor updates = draw.tensor(indices.shape());
    const auto old = x.to_vector();
    const auto index = by_point(indices);
    const auto update = by_point(updates);
    std::vector<float> taken;
    std::vector<float> replaced = old;
    std::vector<double> added = x.to_doubles();
    for (const Point& from : points_of(indices.shape())) {
      Point to = from;
      to[axis] = static_cast<Index>(index(from));
      const Index target = position_of(x.shape(), to);
      taken.push_back(old[target]);
      replaced[target] = static_cast<float>(update(from));
      added[target] += update(from);
    }
    ASSERT_TRUE(holds(take_along(x, indices, axis), indices.shape(), taken));
    ASSERT_TRUE(holds(scatter_along(x, indices, updates, axis), x.shape(), replaced));
    ASSERT_TRUE(near(scatter_along(x, indices, updates, axis, ScatterKind::add),
                     tensor_of(x.shape(), x.dtype(), added), 1e-6));
  }
}

TEST_F(Indexing, ScattersInt64Exactly) {
  const Tensor x = Tensor::from<Index>({2}, {7, INT64_MAX - 9});
  const Tensor y = scatter_along(x, Tensor::from({2}, {1, -1}), Tensor::from<Index>({2}, {5, -2}),
                                 0, ScatterKind::add);
  EXPECT_EQ(y.to_integers(), (Point{7, INT64_MAX - 6}));
}

TEST_F(Indexing, ClampsTheWordsOfAnEmbeddingBothWays) {
  const Tensor weight = counting({3, 2});
  Tape tape(std::vector{weight});
  const Tensor y = embedding(Tensor::from({4}, {2, -1, 1e9, 2.5}), weight);
  EXPECT_TRUE(holds(y, {4, 2}, {4, 5, 0, 1, 4, 5, 4, 5}));
  EXPECT_TRUE(holds(tape.gradients(y)[weight], {3, 2}, {1, 1, 0, 0, 3, 3}));
}

TEST_F(Indexing, DifferentiatesAnEmbeddingTooLargeToCompareEveryWordWithEveryIndex) {
  constexpr Index words = 300'000;
  const Tensor weight = Tensor::full({words, 1}, 0);
  Tape tape(std::vector{weight});
  const Tensor gradient = tape.gradients(embedding(counting({words}), weight))[weight];
  EXPECT_TRUE(gradient.to_vector() == std::vector<float>(words, 1));
}

TEST_F(Indexing, MarksOneClass) {
  const Tensor y = one_hot(Tensor::from({5}, {1, 0, 2, -1, std::nanf("")}), 2, DType::uint8);
  EXPECT_EQ(y.dtype(), DType::uint8);
  EXPECT_TRUE(holds(y, {5, 2}, {0, 1, 1, 0, 0, 0, 0, 0, 0, 0}));
}

TEST_F(Indexing, ReportsAnIndexOutOfRangeAtTheRead) {
  const Tensor x = counting({3});
  const auto at = [](float index) { return Tensor::from({1}, {index}); };
  EXPECT_TRUE(
      refuses([&] { take(x, at(3)).wait(); }, {"take: index 3 is out of range", "length 3"}));
  EXPECT_TRUE(refuses([&] { take(x, at(std::nanf(""))).wait(); }, {"take: index nan"}));
  EXPECT_TRUE(refuses([&] { take_along(x, at(-4), 0).wait(); }, {"take_along: index -4"}));
  EXPECT_TRUE(refuses([&] { scatter_along(x, at(1e6), at(0), 0).wait(); }, {"index 1000000 "}));
  EXPECT_TRUE(refuses([&] { embedding(at(0), counting({0, 2})).wait(); }, {"embedding: index 0"}));
}

TEST_F(Indexing, RefusesShapesThatDoNotFit) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(refuses([&] { take_along(x, counting({2}), 0); }, {"as many axes as (2, 3)"}));
  EXPECT_TRUE(
      refuses([&] { take_along(x, counting({2, 4}), 0); }, {"longer than (2, 3) on axis 1"}));
  EXPECT_TRUE(refuses([&] { scatter_along(x, x, counting({2}), 0); }, {"updates is (2)"}));
  EXPECT_TRUE(refuses([&] { embedding(x, counting({2})); }, {"embedding: the weight is (2)"}));
  EXPECT_TRUE(refuses([&] { one_hot(x, -1); }, {"one_hot: classes is -1"}));
}

}  // namespace
}  // namespace oprt::test
