// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/reduce.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "oprt/autograd.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/coordinates.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using Terms = std::vector<double>;

constexpr float infinity = std::numeric_limits<float>::infinity();

double total(const Terms& terms) {
  return std::accumulate(terms.begin(), terms.end(), 0.0);
}

double log_of_exponentials(const Terms& terms) {
  return std::log(std::accumulate(terms.begin(), terms.end(), 0.0,
                                  [](double so_far, double x) { return so_far + std::exp(x); }));
}

struct Reduction {
  const char* name;
  Tensor (*function)(const Tensor&, const ReduceOptions&);
  double (*definition)(const Terms&);
  float low = -1;
  float high = 1;
};

constexpr std::array<Reduction, 6> reductions{{
    {"sum", sum, total},
    {"mean", mean, [](const Terms& x) { return total(x) / static_cast<double>(x.size()); }},
    {"max", max, [](const Terms& x) { return std::ranges::max(x); }},
    {"min", min, [](const Terms& x) { return std::ranges::min(x); }},
    {"log_sum_exp", log_sum_exp, log_of_exponentials, -8, 8},
    {"product", product,
     [](const Terms& x) { return std::accumulate(x.begin(), x.end(), 1.0, std::multiplies()); },
     0.97F, 1.03F},
}};

OPERATOR_EXAMPLES() {
  for (const Reduction& reduction : reductions) {
    const auto draw_case = [=](const Draw& draw) -> Example {
      const Shape shape = draw.shape(0, 4);
      const ReduceOptions options{some_axes(draw, shape), draw.coin()};
      return {{draw.tensor(shape, reduction.low, reduction.high)},
              [=](Inputs x) { return reduction.function(x[0], options); }};
    };
    const auto large = [=]() -> LargeExample {
      return {
          {blank({huge, 2})}, [=](Inputs x) { return reduction.function(x[0], {{1}}); }, {{huge}}};
    };
    examples.push_back({reduction.name, draw_case, large});
  }
  const auto draw_scan = [](const Draw& draw) -> Example {
    const Shape shape = draw.shape();
    const CumulativeOptions options{draw.axis(shape), draw.coin(), draw.coin()};
    return {{draw.tensor(shape)}, [=](Inputs x) { return cumulative_sum(x[0], options); }};
  };
  examples.push_back(
      {"cumulative_sum", draw_scan, []() -> LargeExample {
         return {{blank({huge})}, [](Inputs x) { return cumulative_sum(x[0]); }, {{huge}}};
       }});
}

/// The reduction of float64 `x` over `axes`, which are kept.
Tensor by_definition(const Reduction& reduction, const Tensor& x, const Axes& axes) {
  Shape shape = x.shape();
  for (const Index axis : axes) shape = ops::with_axis_length(shape, axis, 1);
  std::vector<Terms> groups(shape.elements());
  const auto value = by_point(x);
  for (Point& p : points_of(x.shape())) {
    const double term = value(p);
    for (const Index axis : axes) p[axis] = 0;
    groups[position_of(shape, p)].push_back(term);
  }
  Terms results(groups.size());
  std::ranges::transform(groups, results.begin(), reduction.definition);
  return Tensor::from(shape, results);
}

Tensor gradient_of(Tensor (*function)(const Tensor&, const ReduceOptions&), const Tensor& x) {
  Tape tape(std::vector{x});
  return tape.gradients(function(x, {{-1}}))[x];
}

class Reduce : public BackendTest {};

TEST_F(Reduce, MatchesTheDefinitionsOnRandomCases) {
  const Draw draw(random, DType::float64);
  for (int round = 0; round < 30; ++round) {
    const Reduction& reduction = reductions[round % reductions.size()];
    const Tensor x = draw.tensor(sizeable_shape(draw), reduction.low, reduction.high);
    Axes axes = some_axes(draw, x.shape());
    if (axes.empty()) axes = {0};
    ASSERT_TRUE(near(reduction.function(x, {axes, true}), by_definition(reduction, x, axes), 1e-8))
        << reduction.name;
  }
}

TEST_F(Reduce, MergesThePartsOfLongAxes) {
  for (const Reduction& reduction : reductions) {
    const Tensor x =
        Draw(random, DType::float64).tensor({70, 2, 33}, reduction.low, reduction.high);
    EXPECT_TRUE(
        near(reduction.function(x, {{0, 2}, true}), by_definition(reduction, x, {0, 2}), 1e-8))
        << reduction.name;
  }
}

TEST_F(Reduce, DropsTheAxesUnlessAskedToKeepThem) {
  const Tensor x = counting({2, 3});
  EXPECT_TRUE(holds(sum(x), {}, {15}));
  EXPECT_TRUE(holds(sum(x, {.keep = true}), {1, 1}, {15}));
  EXPECT_TRUE(holds(mean(x, {{-1}}), {2}, {1, 4}));
}

TEST_F(Reduce, GivesTheNeutralValueForAnEmptyAxis) {
  const Tensor x = counting({2, 0});
  EXPECT_TRUE(holds(sum(x, {{1}}), {2}, {0, 0}));
  EXPECT_TRUE(holds(product(x, {{1}}), {2}, {1, 1}));
  EXPECT_EQ(log_sum_exp(x).item(), -infinity);
  EXPECT_TRUE(std::isnan(mean(x).item()));
}

TEST_F(Reduce, IsExactForInt64) {
  constexpr Index big = Index{1} << 60U;
  const Tensor x = Tensor::from<Index>({3}, {big + 1, big + 2, big});
  EXPECT_EQ(sum(x).to_integers(), Point{3 * big + 3});
  EXPECT_EQ(max(x).to_integers(), Point{big + 2});
  EXPECT_EQ(min(x).to_integers(), Point{big});
  EXPECT_EQ(product(Tensor::from<Index>({2}, {big + 1, -3})).to_integers(), Point{-3 * big - 3});
  EXPECT_EQ(cumulative_sum(x).to_integers(), (Point{big + 1, 2 * big + 3, 3 * big + 3}));
}

TEST_F(Reduce, RoundsFloat16Once) {
  EXPECT_EQ(sum(Tensor::full({5000}, 1, DType::float16)).item(), 5000);
  const Tensor x = Tensor::full({1U << 17U}, 1, DType::float16);
  EXPECT_EQ(mean(x).item(), 1);
  EXPECT_EQ(gradient_of(mean, x).to_doubles().back(), 0x1p-17);
}

TEST_F(Reduce, HandlesNanAndInfinity) {
  const DispatchScope unchecked({.kernels = current_dispatch().kernels});  // It never passes NaN.
  const Tensor with_nan = Tensor::from({3}, {1, std::nanf(""), 2});
  for (const Reduction& reduction : reductions) {
    EXPECT_TRUE(std::isnan(reduction.function(with_nan, {}).item())) << reduction.name;
  }
  const Tensor x =
      Tensor::from({3, 2}, {1e30F, -infinity, -infinity, -infinity, infinity, infinity});
  EXPECT_EQ(log_sum_exp(x, {{1}}).to_vector(), (std::vector{1e30F, -infinity, infinity}));
}

TEST_F(Reduce, DifferentiatesTiesAndZeros) {
  const Tensor x = Tensor::from({3, 3}, {2, -3, 2, 0, 3, 5, 0, 0, 4});
  EXPECT_TRUE(holds(gradient_of(max, x), {3, 3}, {0.5, 0, 0.5, 0, 0, 1, 0, 0, 1}));
  EXPECT_TRUE(holds(gradient_of(product, x), {3, 3}, {-6, 4, -6, 15, 0, 0, 0, 0, 0}));
}

TEST_F(Reduce, RefusesWhatHasNoResult) {
  const Tensor x = counting({2, 0});
  EXPECT_TRUE(refuses([&] { max(x, {{1}}); }, {"max: an empty axis"}));
  EXPECT_TRUE(refuses([&] { sum(x, {{2}}); }, {"sum: there is no axis 2"}));
  EXPECT_TRUE(refuses([&] { sum(x, {{1, -1}}); }, {"sum: ", "axis 1 twice"}));
  EXPECT_TRUE(refuses([] { mean(Tensor::full({2}, 1, DType::int32)); }, {"mean: ", "int32"}));
  EXPECT_TRUE(refuses([] { sum(Tensor::full({2}, 1, DType::boolean)); }, {"sum: ", "boolean"}));
}

TEST_F(Reduce, AccumulatesInEitherDirection) {
  const Tensor x = Tensor::from({2, 3}, {1, 2, 3, 4, 5, 6});
  EXPECT_TRUE(holds(cumulative_sum(x), {2, 3}, {1, 3, 6, 4, 9, 15}));
  EXPECT_TRUE(holds(cumulative_sum(x, {.exclusive = true}), {2, 3}, {0, 1, 3, 0, 4, 9}));
  EXPECT_TRUE(holds(cumulative_sum(x, {-1, true, true}), {2, 3}, {5, 3, 0, 11, 6, 0}));
  EXPECT_TRUE(holds(cumulative_sum(x, {.axis = 0, .reverse = true}), {2, 3}, {5, 7, 9, 4, 5, 6}));
}

}  // namespace
}  // namespace oprt::test
