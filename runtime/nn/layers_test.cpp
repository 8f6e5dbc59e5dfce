// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "oprt/oprt.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

std::string listing(const Parameters& parameters) {
  std::string text;
  for (const auto& [name, tensor] : parameters) text += concat(name, tensor.shape(), " ");
  return text;
}

class Layers : public BackendTest {
 protected:
  /// Random values, which unlike ones and zeros show whether each is used in its place.
  template <class Layer>
  Layer scrambled(Layer layer) {
    for (auto [name, tensor] : layer.parameters())
      tensor.assign(random.uniform(tensor.shape(), 0.5, 2));
    return layer;
  }
};

TEST_F(Layers, HavePyTorchsNamesAndShapes) {
  EXPECT_EQ(listing(nn::Convolution(random, 4, 6, {3, 2}, {.groups = 2}).parameters()),
            "bias(6) weight(6, 2, 3, 2) ");
  EXPECT_EQ(listing(nn::TransposedConvolution(random, 4, 6, {3}, {.groups = 2}).parameters()),
            "bias(6) weight(4, 3, 3) ");
  EXPECT_EQ(listing(nn::Dense(random, 4, 6, nn::Bias::without).parameters()), "weight(6, 4) ");
  EXPECT_EQ(listing(nn::Embedding(random, 9, 2).parameters()), "weight(9, 2) ");
  const RnnOptions gru{.kind = RnnKind::gru, .hidden = 2, .layers = 2, .bidirectional = true};
  const std::string recurrent = listing(nn::Recurrent(random, 5, gru).parameters());
  EXPECT_TRUE(contains(recurrent, {"weight_ih_l0(6, 5) ", "weight_ih_l1_reverse(6, 4) ",
                                   "weight_hh_l1(6, 2) ", "bias_hh_l0_reverse(6) "}));
}

TEST_F(Layers, StartWithinOneOverTheRootOfTheFanIn) {
  const nn::Convolution layer(random, 4, 50, {5, 5});
  const auto [lowest, highest] = std::ranges::minmax(layer.parameter("weight").to_vector());
  EXPECT_NEAR(lowest, -0.1, 0.005);
  EXPECT_NEAR(highest, 0.1, 0.005);
}

TEST_F(Layers, ConvolutionsPassOnTheirOptions) {
  const Tensor x = random.uniform({2, 2, 5, 5});
  const nn::Convolution down(random, 2, 3, {3, 3}, {.stride = {2, 1}});
  EXPECT_TRUE(near(
      down(x), convolution(x, down.parameter("weight"), down.parameter("bias"), {.stride = {2, 1}}),
      1e-5));
  const nn::TransposedConvolution up(random, 2, 3, {3, 3}, {.stride = {2, 1}});
  EXPECT_TRUE(near(
      up(x),
      transposed_convolution(x, up.parameter("weight"), up.parameter("bias"), {.stride = {2, 1}}),
      1e-5));
}

TEST_F(Layers, DenseActsOnTheLastAxis) {
  const nn::Dense layer(random, 2, 1);
  layer.parameter("weight").assign(Tensor::from({1, 2}, {1, 10}));
  layer.parameter("bias").assign(Tensor::full({1}, 100));
  EXPECT_TRUE(holds(layer(Tensor::from({1, 2, 2}, {1, 2, 3, 4})), {1, 2, 1}, {121, 143}));
}

TEST_F(Layers, NormsUsePyTorchsEpsilonAndLearnTheirScale) {
  const Tensor x = random.uniform({2, 4, 4}, -0.1F, 0.1F);
  const auto layer = scrambled(nn::LayerNorm(4));
  EXPECT_TRUE(
      near(layer(x), layer_norm(x, layer.parameter("weight"), layer.parameter("bias")), 1e-5));
  const auto instance = scrambled(nn::InstanceNorm(4));
  EXPECT_TRUE(near(
      instance(x),
      instance_norm(x, instance.parameter("weight"), instance.parameter("bias"), {1e-5F}), 1e-5));
  const auto group = scrambled(nn::GroupNorm(2, 4));
  EXPECT_TRUE(near(group(x),
                   group_norm(x, group.parameter("weight"), group.parameter("bias"), {.groups = 2}),
                   1e-5));
}

TEST_F(Layers, BatchNormMovesItsStatisticsOnlyInTraining) {
  const nn::BatchNorm layer(1);
  EXPECT_EQ(listing(layer.trainable()), "bias(1) weight(1) ");
  layer.parameter("weight").assign(Tensor::full({1}, 2));
  const Tensor x = Tensor::from({2, 1}, {1, 5});
  EXPECT_TRUE(holds(layer(x), {2, 1}, {2, 10}, 1e-3));
  const TrainingScope training(true);
  EXPECT_TRUE(holds(layer(x), {2, 1}, {-2, 2}, 1e-3));
  EXPECT_TRUE(holds(layer.parameter("running_mean"), {1}, {0.3F}, 1e-6));
  EXPECT_TRUE(holds(layer.parameter("running_var"), {1}, {1.3F}, 1e-6));
}

TEST_F(Layers, DropoutDrawsANewMaskEachTimeInTraining) {
  const nn::Dropout layer(random);
  const Tensor x = Tensor::full({200}, 1);
  EXPECT_TRUE(near(layer(x), x));
  const TrainingScope training(true);
  const std::vector<float> first = layer(x).to_vector();
  EXPECT_NE(first, layer(x).to_vector());
}

TEST_F(Layers, EmbeddingGivesRows) {
  const nn::Embedding layer(random, 3, 2);
  const std::vector<float> rows = layer.parameter("weight").to_vector();
  EXPECT_TRUE(holds(layer(Tensor::from<std::int64_t>({1}, {2})), {1, 2}, {rows[4], rows[5]}));
}

TEST_F(Layers, RecurrentUsesEachMatrixAndBiasInItsPlace) {
  const auto layer = scrambled(
      nn::Recurrent(random, 1, {.kind = RnnKind::relu, .hidden = 1, .bidirectional = true}));
  const auto step = [&](std::string_view suffix, double x, double state) {
    const auto value = [&](const char* name) {
      return layer.parameter(concat(name, "_l0", suffix)).item();
    };
    return static_cast<float>(value("weight_ih") * x + value("bias_ih") +
                              value("weight_hh") * state + value("bias_hh"));
  };
  const float first = step("", 1, 0);
  const float last = step("_reverse", 3, 0);
  EXPECT_TRUE(holds(layer(Tensor::from({2, 1, 1}, {1, 3})), {2, 1, 2},
                    {first, step("_reverse", 1, last), step("", 3, first), last}, 1e-4));
}

TEST_F(Layers, ASequenceNamesItsLayersByPositionAndSharesTheirTensors) {
  const nn::Dense last(random, 8, 1);
  const nn::Sequence network{nn::Sequence{nn::BatchNorm(2), relu}, nn::Pooling{{.window = {2, 2}}},
                             nn::Flatten(), last};
  EXPECT_EQ(listing(network.trainable()), "0.0.bias(2) 0.0.weight(2) 3.bias(1) 3.weight(1, 8) ");
  EXPECT_EQ(network.parameters().size(), 6U);
  network.parameter("3.weight").assign(Tensor::full({1, 8}, 1));
  last.parameter("bias").assign(Tensor::full({1}, 10));
  EXPECT_TRUE(holds(network(Tensor::full({1, 2, 3, 3}, 1)), {1, 1}, {18}, 1e-3));
  EXPECT_TRUE(holds(network(Tensor::full({1, 2, 3, 3}, -1)), {1, 1}, {10}));
}

TEST_F(Layers, RefuseBadSizes) {
  EXPECT_TRUE(refuses([&] { return nn::Dense(random, 0, 1); }, {"Dense: inputs is 0"}));
  EXPECT_TRUE(refuses([] { return nn::BatchNorm(-1); }, {"BatchNorm: channels is -1"}));
  EXPECT_TRUE(refuses([] { return nn::GroupNorm(2, 3); }, {"3 channels do not divide into 2"}));
  EXPECT_TRUE(refuses([&] { return nn::Convolution(random, 1, 1, {}); }, {"1 to 3 axes"}));
  EXPECT_TRUE(refuses([&] { return nn::Convolution(random, 1, 1, {0}); }, {"window is 0"}));
  EXPECT_TRUE(
      refuses([&] { return nn::Convolution(random, 1, 1, {1}, {.groups = 0}); }, {"groups is 0"}));
  EXPECT_TRUE(refuses([&] { return nn::Recurrent(random, 1, {}); }, {"Recurrent: hidden is 0"}));
}

TEST_F(Layers, AModuleRefusesANameThatIsTakenOrUnknown) {
  struct Twice : nn::Module {
    Twice() {
      add_layer("norm", nn::LayerNorm(1));
      add_trainable("norm.bias", Tensor::full({1}, 0));
    }
  };
  EXPECT_TRUE(refuses([] { return Twice(); }, {"the name 'norm.bias' is taken"}));
  EXPECT_TRUE(refuses([] { nn::LayerNorm(1).parameter("gamma"); }, {"no parameter 'gamma'"}));
}

}  // namespace
}  // namespace oprt::test
