// SPDX-License-Identifier: Apache-2.0
#include "oprt/resnet.h"

#include <algorithm>

#include "oprt/oprt.h"
#include "testing/assertions.h"
#include "testing/scratch_folder.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

std::int64_t count_learned(const ResNet& network) {
  std::int64_t count = 0;
  for (const auto& [name, tensor] : network.trainable()) count += tensor.shape().elements();
  return count;
}

class ResNetV1 : public OperatorTest {
 protected:
  void expect_standard_network(int depth, std::int64_t learned_values, std::int64_t operators) {
    const ResNet network(random, {.depth = depth});
    EXPECT_EQ(count_learned(network), learned_values);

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

TEST_F(ResNetV1, Depth50MatchesTheReference) {
  expect_standard_network(50, 25'557'032, 174);
}

TEST_F(ResNetV1, ATraceFoldsEveryBatchNormAndGivesTheSameLogits) {
  const ResNet network(random, {.classes = 10});
  const Tensor images = random.uniform({1, 3, 16, 16}, -2, 2);
  const Graph graph(network, images);
  for (const std::string& op : graph.operators()) EXPECT_FALSE(op.starts_with("batch_norm")) << op;
  EXPECT_TRUE(near(graph(images), network(images), 1e-3));
}

TEST_F(ResNetV1, AStepOfTrainingLowersTheLossAndReachesTheFirstLayer) {
  const ResNet network(random, {.classes = 2});
  const Tensor images = random.uniform({8, 3, 4, 4}, -2, 2);
  const Tensor labels = Tensor::from<std::int64_t>({8}, {0, 1, 0, 1, 0, 1, 0, 1});
  const std::vector<float> means = network.parameter("bn1.running_mean").to_vector();
  Tape tape(network.trainable());
  const Tensor before = cross_entropy(network(images), labels);
  const Gradients gradients = tape.gradients(before);
  nn::Sgd(network.trainable(), {.rate = 1e-6}).step(gradients);
  EXPECT_GT(max(abs(gradients[network.parameter("conv1.weight")])).item(), 0);
  EXPECT_NE(network.parameter("bn1.running_mean").to_vector(), means);
  const TrainingScope training(true);
  EXPECT_LT(cross_entropy(network(images), labels).item(), before.item());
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
  EXPECT_TRUE(refuses([&] { return ResNet(random, {.depth = 51}); }, {"ResNet: depth is 51"}));
  EXPECT_TRUE(refuses([&] { return ResNet(random, {.classes = 0}); }, {"ResNet: classes is 0"}));
}

class ResNetParameters : public BackendTest {};

TEST_F(ResNetParameters, OfTheDeepestAreAsManyAsTorchvisions) {
  EXPECT_EQ(count_learned(ResNet(random, {.depth = 101})), 44'549'160);
  EXPECT_EQ(count_learned(ResNet(random, {.depth = 152})), 60'192'808);
}

TEST_F(ResNetParameters, OfOneSeedNeverChange) {
  Random fixed(1);
  const ResNet network(fixed, {.classes = 2});
  EXPECT_TRUE(holds(network.parameter("fc.bias"), {2}, {0.07221755F, -0.04098936F}, 1e-7));
}

TEST_F(ResNetParameters, InAFileGiveTheDepthAndTheClasses) {
  const ScratchFolder dir;
  const Parameters tensors = ResNet(random, {.classes = 3}).parameters();
  nn::save_safetensors(dir / "whole", tensors);
  const ResNet loaded = ResNet::load(dir / "whole");
  EXPECT_EQ(loaded.options().classes, 3);
  EXPECT_TRUE(near(loaded.parameter("conv1.weight"), tensors.at("conv1.weight")));

  nn::save_safetensors(dir / "part", {{"layer3.5.conv3.weight", Tensor::full({1}, 0)}});
  EXPECT_TRUE(
      fails_with([&] { ResNet::load(dir / "part"); }, {"part' as ResNet-50", "266 missing"}));
}

}  // namespace
}  // namespace oprt::test
