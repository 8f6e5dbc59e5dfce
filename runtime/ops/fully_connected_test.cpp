// SPDX-License-Identifier: Apache-2.0
#include <numeric>

#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

Example fully_connected_example(const Draw& draw) {
  const Shape shape = draw.shape();
  const bool flatten = draw.coin();
  const Index features = flatten ? shape.elements() / shape[0] : shape[shape.rank() - 1];
  const Index hidden = draw.integer(1, 18);
  std::vector<Tensor> inputs{draw.tensor(shape), draw.tensor({hidden, features})};
  if (draw.coin()) inputs.push_back(draw.tensor({hidden}));
  return {inputs, [=](Inputs x) {
            return fully_connected(x[0], x[1], x.size() > 2 ? x[2] : Tensor(), {flatten});
          }};
}

OPERATOR_EXAMPLES() {
  examples.push_back({"fully_connected", fully_connected_example, []() -> LargeExample {
                        return {{blank({2, huge}), blank({3, huge}), blank({3})},
                                [](Inputs x) { return fully_connected(x[0], x[1], x[2]); },
                                {{2, 3}}};
                      }});
}

class FullyConnected : public OperatorTest {};

Tensor one_to_four() {
  return Tensor::from({1, 2, 2}, {1, 2, 3, 4});
}

TEST_F(FullyConnected, FlattensAllAxesAfterTheFirst) {
  const Tensor weight = Tensor::from({2, 4}, {1, 1, 1, 1, 0, 0, 0, -1});
  const Tensor y = fully_connected(one_to_four(), weight, Tensor::from({2}, {100, 200}));
  EXPECT_TRUE(holds(y, {1, 2}, {110, 196}));
}

TEST_F(FullyConnected, ContractsOnlyTheLastAxisWithoutFlatten) {
  const Tensor weight = Tensor::from({3, 2}, {1, 0, 0, 1, 10, 1});
  const Tensor y = fully_connected(one_to_four(), weight, {}, {.flatten = false});
  EXPECT_TRUE(holds(y, {1, 2, 3}, {1, 2, 12, 3, 4, 34}));
}

TEST_F(FullyConnected, GivesTheBiasWhenThereAreNoFeatures) {
  const Tensor y =
      fully_connected(Tensor::full({2, 0}, 0), Tensor::full({1, 0}, 0), Tensor::full({1}, 7));
  EXPECT_TRUE(holds(y, {2, 1}, {7, 7}));
  EXPECT_TRUE(holds(fully_connected(y, Tensor::full({1, 1}, 2)), {2, 1}, {14, 14}));
}

TEST_F(FullyConnected, MatchesTheDefinitionOnRandomCases) {
  for (int round = 0; round < 15; ++round) {
    const std::int64_t rows = random.integer(1, 9);
    const std::int64_t features = random.integer(1, 600);
    const std::int64_t hidden = random.integer(1, 40);
    const Tensor x = random.uniform({rows, features}, -1, 1);
    const Tensor weight = random.uniform({hidden, features}, -1, 1);
    const Tensor bias = random.uniform({hidden}, -1, 1);
    const auto xs = x.to_vector();
    const auto weights = weight.to_vector();
    const auto biases = bias.to_vector();
    std::vector<float> expected(rows * hidden);
    for (std::int64_t i = 0; i < rows * hidden; ++i) {
      const float* row = &xs[i / hidden * features];
      expected[i] = std::inner_product(row, row + features, &weights[i % hidden * features],
                                       biases[i % hidden]);
    }
    ASSERT_TRUE(holds(fully_connected(x, weight, bias), {rows, hidden}, expected, 5e-4));
  }
}

TEST_F(FullyConnected, RefusesShapesThatDoNotFit) {
  const auto with = [](const Shape& weight, const Tensor& bias = {}) {
    return [=] { fully_connected(one_to_four(), Tensor::full(weight, 0), bias); };
  };
  EXPECT_TRUE(
      refuses(with({3, 2}), {"fully_connected: weight has 2 features, but the input has 4"}));
  EXPECT_TRUE(refuses(with({4}), {"weight is (4)"}));
  EXPECT_TRUE(refuses(with({3, 4}, Tensor::full({4}, 0)), {"bias is (4), but must be (3)"}));
  EXPECT_TRUE(refuses([] { fully_connected(Tensor::full({}, 0), Tensor::full({1, 1}, 0)); },
                      {"at least one axis"}));
}

}  // namespace
}  // namespace oprt::test
