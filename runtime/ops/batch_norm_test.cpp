// SPDX-License-Identifier: Apache-2.0
#include <cmath>

#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/cases.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class BatchNorm : public OperatorTest {};

Tensor pair(float a, float b) {
  return Tensor::from({2}, {a, b});
}

Tensor normalise(const BatchNormOptions& options) {
  return batch_norm(Tensor::from({1, 2, 2}, {1, 5, 2, 8}), pair(3, -1), pair(10, 20), pair(1, 2),
                    pair(3, 8), options);
}

TEST_F(BatchNorm, NormalisesScalesAndShiftsEachChannel) {
  EXPECT_TRUE(
      holds(normalise({.epsilon = 1, .fix_gamma = false}), {1, 2, 2}, {10, 16, 20, 18}, 1e-5));
}

TEST_F(BatchNorm, TakesGammaAsOneByDefault) {
  EXPECT_TRUE(holds(normalise({.epsilon = 1}), {1, 2, 2}, {10, 12, 20, 22}, 1e-5));
}

TEST_F(BatchNorm, CountsANegativeAxisFromTheEnd) {
  EXPECT_TRUE(holds(normalise({.epsilon = 1, .axis = -1}), {1, 2, 2}, {10, 21, 10.5, 22}, 1e-5));
}

TEST_F(BatchNorm, MatchesTheDefinitionOnRandomCases) {
  for (int round = 0; round < 20; ++round) {
    const Shape shape = random_shape(random);
    const std::int64_t axis = random.integer(0, static_cast<int>(shape.rank()) - 1);
    const Shape channels{shape[axis]};
    const Tensor x = random.uniform(shape, -3, 3);
    const std::vector p{random.uniform(channels, -2, 2), random.uniform(channels, -2, 2),
                        random.uniform(channels, -2, 2), random.uniform(channels, 0.1F, 2)};
    const auto gamma = p[0].to_vector();
    const auto beta = p[1].to_vector();
    const auto mean = p[2].to_vector();
    const auto variance = p[3].to_vector();
    std::int64_t step = 1;
    for (std::size_t later = axis + 1; later < shape.rank(); ++later) step *= shape[later];
    auto expected = x.to_vector();
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const std::size_t c = i / step % gamma.size();
      expected[i] = gamma[c] * (expected[i] - mean[c]) / std::sqrt(variance[c] + 1e-3F) + beta[c];
    }
    ASSERT_TRUE(holds(batch_norm(x, p[0], p[1], p[2], p[3], {.axis = axis, .fix_gamma = false}),
                      shape, expected, 1e-4));
  }
}

TEST_F(BatchNorm, RefusesBadInput) {
  const Tensor x = Tensor::full({1, 2}, 0);
  const Tensor two = pair(1, 1);
  EXPECT_TRUE(refuses([&] { batch_norm(x, two, two, Tensor::full({3}, 0), two); },
                      {"batch_norm: mean is (3), but must be (2)"}));
  EXPECT_TRUE(refuses([&] { batch_norm(x, {}, two, two, two); }, {"input 2 is not defined"}));
  EXPECT_TRUE(refuses([] { normalise({.axis = 3}); }, {"batch_norm", "has no axis 3"}));
  EXPECT_TRUE(refuses([] { normalise({.epsilon = -1}); }, {"epsilon is -1"}));
  EXPECT_TRUE(refuses([] { normalise({.epsilon = std::nanf("")}); }, {"epsilon is nan"}));
}

}  // namespace
}  // namespace oprt::test
