// SPDX-License-Identifier: Apache-2.0
#include <limits>

#include "oprt/ops/image.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Example draw_correlation(const Draw& draw) {
  const CorrelationOptions options{.window = 2 * draw.integer(0, 1) + 1,
                                   .max_displacement = draw.integer(0, 3),
                                   .stride = draw.integer(1, 3),
                                   .displacement_stride = draw.integer(1, 2),
                                   .padding = draw.integer(0, 3),
                                   .multiply = draw.coin()};
  const Index least =
      std::max<Index>(1, options.window + 2 * (options.max_displacement - options.padding));
  const Shape shape{draw.integer(1, 2), draw.integer(1, 3), least + draw.integer(0, 4),
                    least + draw.integer(0, 4)};
  return {{draw.tensor(shape), draw.tensor(shape)},
          [=](Inputs x) { return correlation(x[0], x[1], options); }};
}

LargeExample large_correlation() {
  return {{blank({1, 2, 3, huge}), blank({1, 2, 3, huge})},
          [](Inputs x) { return correlation(x[0], x[1]); },
          {{1, 9, 1, huge - 2}}};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"correlation", draw_correlation, large_correlation});
}

class Correlation : public BackendTest {
 protected:
  Tensor twos = Tensor::full({1, 1, 3, 3}, 2);
  Tensor counted = Tensor::from({1, 1, 3, 3}, {1, 2, 3, 4, 5, 6, 7, 8, 9});
};

TEST_F(Correlation, HasAChannelForEachDisplacement) {
  EXPECT_TRUE(holds(correlation(twos, counted), {1, 9, 1, 1}, {2, 4, 6, 8, 10, 12, 14, 16, 18}));
  EXPECT_TRUE(holds(correlation(twos, counted, {.multiply = false}), {1, 9, 1, 1},
                    {1, 0, 1, 2, 3, 4, 5, 6, 7}));
}

TEST_F(Correlation, AveragesOverWindowAndChannels) {
  EXPECT_TRUE(holds(
      correlation(twos, counted, {.window = 3, .max_displacement = 0, .stride = 2, .padding = 1}),
      {1, 1, 2, 2}, {24.0 / 9, 32.0 / 9, 48.0 / 9, 56.0 / 9}, 1e-6));
  const Tensor pair = Tensor::from({1, 2, 1, 1}, {1, 3});
  EXPECT_TRUE(holds(correlation(pair, pair, {.max_displacement = 0}), {1, 1, 1, 1}, {5}));
}

TEST_F(Correlation, ComparesPaddingAsZeros) {
  const Tensor y = correlation(Tensor::full({1, 1, 1, 1}, 9), Tensor::full({1, 1, 1, 1}, 27),
                               {.window = 3, .padding = 2, .multiply = false});
  EXPECT_TRUE(holds(y, {1, 9, 1, 1}, {4, 4, 4, 4, 2, 4, 4, 4, 4}, 1e-6));
}

TEST_F(Correlation, SpendsNoTimeOnPadding) {
  const Tensor y =
      correlation(twos, counted, {.window = 2 * huge + 3, .max_displacement = 0, .padding = huge});
  EXPECT_NEAR(y.item() * (2.0 * huge + 3) * (2.0 * huge + 3), 90, 1e-4);
}

TEST_F(Correlation, RefusesWhatDoesNotFit) {
  const auto refused = [&](const CorrelationOptions& options, std::string_view words) {
    return refuses([&] { correlation(twos, counted, options); }, {"correlation: ", words});
  };
  EXPECT_TRUE(refused({.window = 2}, "window is 2, but must be odd"));
  EXPECT_TRUE(refused({.window = 3}, "a side of 3 with padding is shorter than the 5"));
  EXPECT_TRUE(refused({.stride = 0}, "stride is 0"));
  EXPECT_TRUE(refused({.displacement_stride = 0}, "displacement_stride is 0"));
  EXPECT_TRUE(refused({.padding = std::numeric_limits<Index>::max()}, "overflows"));
}

}  // namespace
}  // namespace oprt::test
