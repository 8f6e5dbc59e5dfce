// SPDX-License-Identifier: Apache-2.0
#include "oprt/resnet.h"

#include <algorithm>

#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class ResNetV1 : public OperatorTest {
 protected:
  void expect_standard_network(int depth, std::int64_t learned_values, std::int64_t operators) {
    const ResNet network(random, {.depth = depth});
    std::int64_t learned = 0;
    for (const auto& [name, tensor] : network.parameters()) {
      if (name.find("running_") == std::string::npos) learned += tensor.shape().elements();
    }
    EXPECT_EQ(learned, learned_values);

    const Tensor images = random.uniform({1, 3, 33, 40}, -2, 2);
    const AxisGuard counter;
    const Tensor logits = network(images);
    logits.wait();
    EXPECT_EQ(counter.ran(), operators) << "some operators fell back to the reference";

    const BackendScope scope(Backend::reference);
    const auto expected = network(images).to_vector();
    const auto [lowest, highest] = std::ranges::minmax(expected);
    EXPECT_GT(highest - lowest, 1) << "the signal died out";
    EXPECT_TRUE(holds(logits, {1, 1000}, expected, 1e-4 * (highest - lowest)));
  }
};

TEST_F(ResNetV1, Depth18MatchesTheReference) {
  expect_standard_network(18, 11'689'512, 68);
}

TEST_F(ResNetV1, Depth34MatchesTheReference) {
  expect_standard_network(34, 21'797'672, 124);
}

TEST_F(ResNetV1, TreatsEachImageOfABatchAlone) {
  const ResNet network(random, {.classes = 10});
  const auto pixels = random.uniform({2, 3, 16, 16}, -2, 2).to_vector();
  const auto both = network(Tensor::from({2, 3, 16, 16}, pixels)).to_vector();
  const Tensor second = Tensor::from({1, 3, 16, 16}, {pixels.begin() + 768, pixels.end()});
  EXPECT_TRUE(holds(network(second), {1, 10}, {both.begin() + 10, both.end()}, 1e-3));
}

TEST_F(ResNetV1, UsesParametersThatAreAssigned) {
  const ResNet network(random, {.classes = 2});
  auto parameters = network.parameters();
  parameters.at("fc.weight").assign(Tensor::full({2, 512}, 0));
  parameters.at("fc.bias").assign(Tensor::from({2}, {3, 4}));
  EXPECT_TRUE(holds(network(random.uniform({1, 3, 8, 8})), {1, 2}, {3, 4}));
}

TEST_F(ResNetV1, RefusesBadOptions) {
  EXPECT_TRUE(refuses([&] { return ResNet(random, {.depth = 50}); }, {"ResNet: depth is 50"}));
  EXPECT_TRUE(refuses([&] { return ResNet(random, {.classes = 0}); }, {"ResNet: classes is 0"}));
}

}  // namespace
}  // namespace oprt::test
