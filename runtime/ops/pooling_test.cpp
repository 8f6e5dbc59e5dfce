// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <numeric>

#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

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
    const PoolingCase c = random_pooling(random);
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
