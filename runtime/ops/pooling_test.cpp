// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <numeric>

#include "oprt/autograd.h"
#include "oprt/ops/convolution.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

struct PoolingCase {
  Tensor x;
  PoolingOptions options;
};

/// Its values are far enough apart that no small step changes a maximum.
PoolingCase draw_pooling(const Draw& draw, std::size_t rank) {
  PoolingOptions options{.kind = draw.up_to(PoolingKind::average),
                         .window = draw.integers(rank, 1, 3),
                         .stride = draw.integers(rank, 1, 3),
                         .count_padding = draw.coin()};
  std::vector<Index> lengths{draw.integer(1, 2), draw.integer(1, rank == 3 ? 2 : 18)};
  for (const Index window : options.window) {
    options.padding.push_back(draw.integer(0, window - 1));
    lengths.push_back(2 * window + draw.integer(0, 2));
  }
  const Shape shape(lengths);
  std::vector<double> values(shape.elements());
  for (Index i = 0; i < shape.elements(); ++i) {
    values[i] = 0.01 * static_cast<double>(i) - 1;
    std::swap(values[i], values[draw.integer(0, i)]);
  }
  return {tensor_of(shape, draw.dtype(), values), options};
}

Example pooling_example(const Draw& draw) {
  const std::size_t rank = draw.integer(1, 3);
  PoolingCase c = draw_pooling(draw, rank);
  const Index form = draw.integer(0, 3);
  if (form == 0) c.options = {.kind = c.options.kind, .global = true};
  if (form == 1) c.options.ceil = true;
  if (form == 2) c.options.dilation = draw.integers(rank, 1, 2);
  return {{c.x}, [=](Inputs x) { return pooling(x[0], c.options); }};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"pooling", pooling_example, []() -> LargeExample {
                        return {{blank({1, 1, huge})},
                                [](Inputs x) { return pooling(x[0], {.window = {2}}); },
                                {{1, 1, huge - 1}}};
                      }});
}

class Pooling : public OperatorTest {};

Tensor one_to_nine() {
  return Tensor::from({1, 1, 3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
}

/// The definition, for the window whose corner is at (top, left) of one plane.
float pool_window(const PoolingCase& c, const float* plane, std::int64_t top, std::int64_t left) {
  const Shape& in = c.x.shape();
  const PerAxis& window = c.options.window;
  std::vector<float> seen;
  for (std::int64_t y = top; y < top + window[0]; ++y) {
    for (std::int64_t x = left; x < left + window[1]; ++x) {
      if (y >= 0 && y < in[2] && x >= 0 && x < in[3]) seen.push_back(plane[y * in[3] + x]);
    }
  }
  if (c.options.kind == PoolingKind::max) return std::ranges::max(seen);
  const std::int64_t divisor = c.options.count_padding ? window[0] * window[1] : std::ssize(seen);
  return std::accumulate(seen.begin(), seen.end(), 0.0F) / static_cast<float>(divisor);
}

TEST_F(Pooling, MaxIgnoresThePadding) {
  const Tensor x = Tensor::from({1, 1, 2, 2}, {-1, -2, -3, -4});
  const Tensor y = pooling(x, {.window = {2, 2}, .stride = {2, 2}, .padding = {1, 1}});
  EXPECT_TRUE(holds(y, {1, 1, 2, 2}, {-1, -2, -3, -4}));
}

TEST_F(Pooling, AverageCountsThePaddingUnlessToldNotTo) {
  PoolingOptions options{
      .kind = PoolingKind::average, .window = {2, 2}, .stride = {2, 2}, .padding = {1, 1}};
  EXPECT_TRUE(holds(pooling(one_to_nine(), options), {1, 1, 2, 2}, {0.25, 1.25, 2.75, 7}, 1e-6));
  options.count_padding = false;
  EXPECT_TRUE(holds(pooling(one_to_nine(), options), {1, 1, 2, 2}, {1, 2.5, 5.5, 7}, 1e-6));
}

TEST_F(Pooling, DropsALastWindowThatDoesNotFit) {
  EXPECT_TRUE(
      holds(pooling(one_to_nine(), {.window = {2, 2}, .stride = {2, 2}}), {1, 1, 1, 1}, {5}));
}

TEST_F(Pooling, GlobalReducesEachPlane) {
  const Tensor x = Tensor::from({1, 2, 1, 3}, {1, 2, 6, -4, -5, -9});
  EXPECT_TRUE(holds(pooling(x, {.global = true}), {1, 2, 1, 1}, {6, -4}));
  EXPECT_TRUE(holds(pooling(x, {.kind = PoolingKind::average, .global = true}), {1, 2, 1, 1},
                    {3, -6}, 1e-6));
}

TEST_F(Pooling, MatchesTheDefinitionOnRandomCases) {
  for (int i = 0; i < 25; ++i) {
    const PoolingCase c = draw_pooling(Draw(random), 2);
    const Shape& in = c.x.shape();
    const auto starts = [&](std::size_t axis) {
      std::vector<std::int64_t> result;
      const std::int64_t last = in[axis + 2] + c.options.padding[axis] - c.options.window[axis];
      for (auto at = -c.options.padding[axis]; at <= last; at += c.options.stride[axis]) {
        result.push_back(at);
      }
      return result;
    };
    const auto tops = starts(0);
    const auto lefts = starts(1);
    const auto x = c.x.to_vector();
    std::vector<float> expected;
    for (std::size_t plane = 0; plane < x.size(); plane += in[2] * in[3]) {
      for (const auto top : tops) {
        for (const auto left : lefts) expected.push_back(pool_window(c, &x[plane], top, left));
      }
    }
    ASSERT_TRUE(holds(pooling(c.x, c.options), {in[0], in[1], std::ssize(tops), std::ssize(lefts)},
                      expected, 1e-5));
  }
}

class PoolingEdge : public BackendTest {};

TEST_F(PoolingEdge, CeilKeepsALastWindowAndCountsNothingBeyondThePadding) {
  const Tensor x = Tensor::from({1, 1, 4}, {3, 6, 9, 12});
  const PoolingOptions options{
      .kind = PoolingKind::average, .window = {3}, .stride = {2}, .padding = {1}, .ceil = true};
  EXPECT_TRUE(holds(pooling(x, options), {1, 1, 3}, {3, 9, 6}, 1e-6));
}

TEST_F(PoolingEdge, TheFirstOfEqualMaximaGetsTheGradient) {
  const Tensor x = Tensor::from({1, 1, 2, 2}, {1, 5, 5, 5});
  Tape tape({x});
  EXPECT_TRUE(holds(tape.gradients(pooling(x, {.window = {2, 2}}))[x], x.shape(), {0, 1, 0, 0}));
}

TEST_F(PoolingEdge, RoundsTheAverageOfIntegers) {
  const Tensor x = Tensor::from<std::uint8_t>({1, 1, 3}, {255, 255, 254});
  EXPECT_TRUE(holds(pooling(x, {.kind = PoolingKind::average, .global = true}), {1, 1, 1}, {255}));
}

TEST_F(Pooling, RefusesBadInput) {
  const auto with = [](const PoolingOptions& options) {
    return [=] { pooling(one_to_nine(), options); };
  };
  EXPECT_TRUE(refuses(with({}), {"pooling: a window is required", "(1, 1, 3, 3)"}));
  EXPECT_TRUE(refuses(with({.window = {4, 1}}), {"spans 4", "input of 3"}));
  EXPECT_TRUE(refuses(with({.window = {2}}), {"window (2) must have 2 values"}));
  EXPECT_TRUE(refuses(with({.window = {2, 2}, .padding = {0, 2}}), {"less than window (2, 2)"}));
  EXPECT_TRUE(refuses(with({.window = {2, 2}, .global = true}), {"takes no window"}));
  EXPECT_TRUE(refuses([] { pooling(Tensor::full({3}, 0), {.global = true}); }, {"input is (3)"}));
  EXPECT_TRUE(
      refuses([] { pooling(Tensor::full({1, 1, 0, 2}, 0), {.global = true}); }, {"no pixels"}));
}

}  // namespace
}  // namespace oprt::test
