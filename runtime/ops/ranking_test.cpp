// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>
#include <numeric>

#include "oprt/ops/reduce.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Results both(const Ranking& ranking) {
  return std::vector{ranking.values, ranking.indices};
}

Example draw_top_k(const Draw& draw) {
  const Shape shape = draw.shape();
  const TopKOptions options{draw.axis(shape), draw.coin()};
  const Index k = draw.integer(1, shape[options.axis]);
  return {{draw.tensor(shape, -99, 99)}, [=](Inputs x) { return both(top_k(x[0], k, options)); }};
}

OPERATOR_EXAMPLES() {
  for (const auto& [name, function] : {std::pair{"argmax", &argmax}, {"argmin", &argmin}}) {
    const auto draw_case = [function = function](const Draw& draw) -> Example {
      const Shape shape = draw.shape();
      const ArgOptions options{draw.axis(shape), draw.coin(), draw.coin()};
      return {{draw.tensor(shape)}, [=](Inputs x) { return function(x[0], options); }};
    };
    const auto large = [function = function]() -> LargeExample {
      return {{blank({huge, 2})}, [=](Inputs x) { return function(x[0], {}); }, {{huge}}};
    };
    examples.push_back({name, draw_case, large});
  }
  examples.push_back({"top_k", draw_top_k, []() -> LargeExample {
                        return {{blank({huge + 1})},
                                [](Inputs x) { return both(top_k(x[0], huge)); },
                                {{huge}, {huge}}};
                      }});
}

/// The first `k` of a stable sort of each line.
Ranking by_sorting(const Tensor& x, Index k, const TopKOptions& options) {
  const Index axis = options.axis;
  const Shape shape = ops::with_axis_length(x.shape(), axis, k);
  const auto value = by_point(x);
  std::vector<double> values(shape.elements());
  Point indices(shape.elements());
  for (Point& p : points_of(ops::with_axis_length(shape, axis, 1))) {
    std::vector<std::pair<double, Index>> line;
    for (p[axis] = 0; p[axis] < x.shape()[axis]; ++p[axis]) {
      line.emplace_back(options.largest ? -value(p) : value(p), p[axis]);
    }
    std::ranges::sort(line);
    for (p[axis] = 0; p[axis] < k; ++p[axis]) {
      const auto [key, index] = line[p[axis]];
      values[position_of(shape, p)] = options.largest ? -key : key;
      indices[position_of(shape, p)] = index;
    }
  }
  return {tensor_of(shape, x.dtype(), values), Tensor::from(shape, indices)};
}

class Rank : public BackendTest {};

TEST_F(Rank, MatchesAStableSortOnRandomCasesWithTies) {
  const Draw draw(random, DType::int32);
  for (int round = 0; round < 20; ++round) {
    const Tensor x = draw.tensor(sizeable_shape(draw), -9, 9);
    const TopKOptions options{draw.axis(x.shape()), draw.coin()};
    const Index k = draw.integer(1, x.shape()[options.axis]);
    const Ranking actual = top_k(x, k, options);
    const Ranking expected = by_sorting(x, k, options);
    ASSERT_TRUE(near(actual.values, expected.values));
    ASSERT_TRUE(near(actual.indices, expected.indices));
    const Tensor best = (options.largest ? argmax : argmin)(x, {options.axis, true});
    ASSERT_TRUE(near(best, by_sorting(x, 1, options).indices));
  }
}

TEST_F(Rank, PicksTheFirstOrTheLastOfEqualValues) {
  const Tensor x = Tensor::from({2, 3}, {5, 1, 5, 2, 2, 7});
  EXPECT_TRUE(holds(argmax(x), {2}, {0, 2}));
  EXPECT_TRUE(holds(argmax(x, {.last = true}), {2}, {2, 2}));
  EXPECT_TRUE(holds(argmin(x, {.last = true}), {2}, {1, 1}));
}

TEST_F(Rank, PlacesNan) {
  const Tensor x = Tensor::from({4}, {1, std::nanf(""), 2, std::nanf("")});
  EXPECT_EQ(argmax(x).item(), 1);
  EXPECT_EQ(argmin(x).item(), 1);
  EXPECT_EQ(top_k(x, 4).indices.to_integers(), (Point{1, 3, 2, 0}));
  EXPECT_EQ(top_k(x, 4, {.largest = false}).indices.to_integers(), (Point{0, 2, 1, 3}));
}

TEST_F(Rank, TellsApartInt64ThatDoubleCannot) {
  const Tensor x = Tensor::from<Index>({3}, {INT64_MAX - 1, INT64_MAX, INT64_MAX - 2});
  EXPECT_EQ(argmax(x).item(), 1);
  EXPECT_EQ(top_k(x, 2).values.to_integers(), (Point{INT64_MAX, INT64_MAX - 1}));
}

TEST_F(Rank, RefusesMoreThanThereIs) {
  EXPECT_TRUE(holds(top_k(counting({3}), 0).values, {0}, {}));
  EXPECT_TRUE(refuses([] { top_k(counting({3}), 4); }, {"top_k: k is 4", "from 0 to 3"}));
  EXPECT_TRUE(refuses([] { top_k(counting({3}), -1); }, {"top_k: k is -1"}));
  EXPECT_TRUE(refuses([] { argmin(counting({2, 0})); }, {"argmin: an empty axis"}));
}

}  // namespace
}  // namespace oprt::test
