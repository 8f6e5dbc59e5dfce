// SPDX-License-Identifier: Apache-2.0
#include <cmath>

#include "dispatch/invoke.h"
#include "oprt/oprt.h"
#include "oprt/ops/loss.h"
#include "ops/update.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

OPERATOR_EXAMPLES() {
  const auto add = [&](const char* name, std::size_t inputs, const ExampleCall& call) {
    const auto draw_case = [=](const Draw& draw) {
      const Shape shape = draw.shape();
      Example example{{}, call};
      for (std::size_t i = 0; i < inputs; ++i) {
        example.inputs.push_back(draw.tensor(shape, 0, 1));
        example.constant.push_back(i);
      }
      return example;
    };
    const auto large = [=]() -> LargeExample {
      return {Tensors(inputs, blank({huge})), call, std::vector(inputs - 1, Shape{huge})};
    };
    examples.push_back({name, draw_case, large});
  };
  add("sgd_update", 3,
      [](Inputs x) { return invoke_all<ops::SgdUpdate>(x, nn::SgdOptions{.momentum = 0.5}); });
  add("adam_update", 4,
      [](Inputs x) { return invoke_all<ops::AdamUpdate>(x, nn::AdamOptions{}, 3); });
}

class Optimizers : public BackendTest {
 protected:
  /// Takes a step in which every element of `x` has this gradient.
  static void step(nn::Optimizer& optimizer, const Tensor& x, double gradient) {
    Tape tape(std::vector{x});
    optimizer.step(tape.gradients(x * gradient));
  }

  Tensor x = Tensor::full({1}, 1);
};

TEST_F(Optimizers, SgdFollowsTheGradientAtTheRateThatIsSet) {
  nn::Sgd sgd({{"x", x}, {"the same", x}}, {.rate = 0.5});
  step(sgd, x, 4);
  EXPECT_TRUE(holds(x, {1}, {-1}));
  sgd.set_rate(2);
  step(sgd, x, -1);
  EXPECT_TRUE(holds(x, {1}, {1}));
}

TEST_F(Optimizers, SgdAddsWeightDecayToTheVelocity) {
  nn::Sgd sgd({{"x", x}}, {.rate = 0.1, .momentum = 0.5, .weight_decay = 1});
  step(sgd, x, 1);  // The velocity is 1 + 1.
  step(sgd, x, 3);  // Now it is 1 + 3 + 0.8.
  EXPECT_TRUE(holds(x, {1}, {0.32F}, 1e-6));
}

TEST_F(Optimizers, AdamCorrectsItsMomentsAndDecaysTheParameterItself) {
  nn::Adam adam({{"x", x}}, {.rate = 0.1, .beta1 = 0.5, .beta2 = 0.75, .weight_decay = 2});
  step(adam, x, 4);
  EXPECT_TRUE(holds(x, {1}, {0.7F}, 1e-6));
  step(adam, x, -8);  // The moments are -3 and 19.
  const double expected = 0.7 * 0.8 + 0.1 * (3 / 0.75) / std::sqrt(19 / 0.4375);
  EXPECT_NEAR(x.item(), expected, 1e-6);
}

TEST_F(Optimizers, AdamSurvivesSmallGradientsInFloat16) {
  const Tensor half = Tensor::full({1}, 1, DType::float16);
  nn::Adam adam({{"x", half}}, {.rate = 0.125});
  for (int i = 0; i < 4; ++i) step(adam, half, 1e-4);
  EXPECT_TRUE(holds(half, {1}, {0.5}, 1e-3));
}

TEST_F(Optimizers, TrainANetworkToComputeExclusiveOr) {
  const nn::Sequence network{nn::Dense(random, 2, 32), oprt::tanh, nn::Dense(random, 32, 2)};
  const Tensor inputs = Tensor::from({4, 2}, {-1, -1, -1, 1, 1, -1, 1, 1});
  const Tensor labels = Tensor::from<std::int64_t>({4}, {0, 1, 1, 0});
  nn::Adam adam(network.trainable(), {.rate = 0.05});
  for (int i = 0; i < 60; ++i) {
    Tape tape(network.trainable());
    adam.step(tape.gradients(cross_entropy(network(inputs), labels)));
  }
  EXPECT_LT(cross_entropy(network(inputs), labels).item(), 0.05);
}

TEST_F(Optimizers, AStepThatIsRefusedChangesNothing) {
  const Tensor y = Tensor::full({1}, 1);
  nn::Sgd sgd({{"x", x}, {"y", y}});
  EXPECT_TRUE(refuses([&] { step(sgd, x, 1); }, {"Sgd: 'y': the tape did not watch it"}));
  const Gradients gradients = Tape(std::vector{x, y}).gradients(x);
  const Tape recording(std::vector{y});
  EXPECT_TRUE(fails_with([&] { sgd.step(gradients); }, {"Sgd: 'y'", "being recorded"}));
  EXPECT_TRUE(holds(x, {1}, {1}));
}

TEST_F(Optimizers, RefuseBadOptions) {
  const Parameters one{{"x", x}};
  const Parameters whole{{"n", Tensor::full({1}, 1, DType::int32)}};
  EXPECT_TRUE(refuses([&] { return nn::Sgd(one, {.rate = -1}); }, {"Sgd: rate is -1"}));
  EXPECT_TRUE(refuses([&] { return nn::Sgd(one, {.momentum = 1}); }, {"Sgd: momentum is 1"}));
  EXPECT_TRUE(refuses([&] { return nn::Adam(one, {.beta2 = 1}); }, {"Adam: beta2 is 1"}));
  EXPECT_TRUE(refuses([&] { return nn::Adam(one, {.epsilon = 0}); }, {"Adam: epsilon is 0"}));
  EXPECT_TRUE(refuses([&] { nn::Adam(one).set_rate(std::nan("")); }, {"Adam: rate is nan"}));
  EXPECT_TRUE(refuses([&] { return nn::Adam(whole); }, {"'n' is not a floating tensor"}));
  EXPECT_TRUE(refuses([] { return nn::Adam(Parameters()); }, {"there are no parameters"}));
}

TEST_F(Optimizers, OneCycleRisesAndFalls) {
  EXPECT_NEAR(nn::one_cycle(0, 1000), 0, 0.01);
  EXPECT_NEAR(nn::one_cycle(200, 1000), 1, 0.01);
  EXPECT_NEAR(nn::one_cycle(600, 1000), 0.5, 0.01);
  EXPECT_GT(nn::one_cycle(999, 1000), 0);
  EXPECT_TRUE(refuses([] { nn::one_cycle(5, 5); }, {"no step 5 among 5"}));
}

class BadBatch : public BackendTest {};

TEST_F(BadBatch, ChangesNothingAndTrainingGoesOn) {
  const Tensor logits = Tensor::full({1, 2}, 0);
  nn::Adam optimizer({{"logits", logits}}, {.rate = 1});
  const auto step = [&](float label) {
    Tape tape({logits});
    optimizer.step(tape.gradients(cross_entropy(logits, Tensor::full({1}, label))));
  };
  EXPECT_TRUE(fails_with([&] { step(2); }, {"label 2"}));
  forget_errors();
  step(0);
  EXPECT_TRUE(holds(logits, {1, 2}, {1, -1}, 1e-5));
}

}  // namespace
}  // namespace oprt::test
