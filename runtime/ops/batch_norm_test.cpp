// SPDX-License-Identifier: Apache-2.0
#include "ops/batch_norm.h"

#include "dispatch/invoke.h"
#include "oprt/autograd.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

ExampleCall call_with(const BatchNormOptions& options) {
  return [=](Inputs x) { return batch_norm(x[0], x[1], x[2], x[3], x[4], options); };
}

OPERATOR_EXAMPLES() {
  for (const bool global : {true, false}) {
    const auto draw_case = [=](const Draw& draw) -> Example {
      const Shape shape = draw.shape(2, 5);
      const Index axis = draw.coin() ? 1 : draw.axis(shape);
      const Shape channels{shape[axis]};
      const bool fixed = draw.integer(0, 3) == 0;
      return {{draw.tensor(shape, -1, 3), draw.tensor(channels), draw.tensor(channels),
               draw.tensor(channels), draw.tensor(channels, 0, 2)},
              call_with({.axis = axis, .fix_gamma = fixed, .use_global_stats = global}),
              fixed ? std::vector<std::size_t>{1, 3, 4} : std::vector<std::size_t>{3, 4}};
    };
    const auto large = [=]() -> LargeExample {
      return {{blank({1, huge}), blank({huge}), blank({huge}), blank({huge}), blank({huge})},
              call_with({.fix_gamma = false, .use_global_stats = global}),
              {{1, huge}}};
    };
    examples.push_back({global ? "batch_norm" : "batch_norm/training", draw_case, large});
  }
}

class BatchNorm : public BackendTest {
 protected:
  Tensor run(const BatchNormOptions& options) const {
    return batch_norm(x, gamma, beta, mean, variance, options);
  }

  // The channels have means 2 and 10, and variances 1 and 16.
  Tensor x = Tensor::from({2, 2}, {1, 6, 3, 14});
  Tensor gamma = Tensor::from({2}, {2, 3});
  Tensor beta = Tensor::from({2}, {10, 20});
  Tensor mean = Tensor::from({2}, {1, 2});
  Tensor variance = Tensor::from({2}, {4, 64});
};

TEST_F(BatchNorm, UsesTheGivenStatisticsInInference) {
  EXPECT_TRUE(holds(run({.epsilon = 0, .fix_gamma = false}), {2, 2}, {10, 21.5, 12, 24.5}, 1e-5));
  EXPECT_TRUE(holds(run({.epsilon = 0}), {2, 2}, {10, 20.5, 11, 21.5}, 1e-5));
  EXPECT_TRUE(holds(run({.epsilon = 0, .axis = -2}), {2, 2}, {10, 12.5, 20.125, 21.5}, 1e-5));
  EXPECT_TRUE(holds(mean, {2}, {1, 2}));
}

TEST_F(BatchNorm, MovesTheStatisticsWhileATapeRecords) {
  Tape tape(std::vector{x, gamma, beta});
  const BatchNormOptions options{.epsilon = 0, .fix_gamma = false, .momentum = 0.75};
  EXPECT_TRUE(holds(run(options), {2, 2}, {8, 17, 12, 23}, 1e-5));
  EXPECT_TRUE(holds(mean, {2}, {1.25, 4}, 1e-5));
  EXPECT_TRUE(holds(variance, {2}, {3.25, 52}, 1e-5));
  const Gradients gradients = tape.gradients(run(options), Tensor::from({2, 2}, {1, 2, 4, 8}));
  EXPECT_TRUE(holds(mean, {2}, {1.4375, 5.5}, 1e-5));
  EXPECT_TRUE(holds(gradients[gamma], {2}, {3, 6}, 1e-5));
  EXPECT_TRUE(holds(gradients[beta], {2}, {5, 10}, 1e-5));
}

TEST_F(BatchNorm, KeepsGlobalStatisticsAndGivesAFixedGammaNoGradient) {
  Tape tape(std::vector{x, gamma});
  const Gradients gradients = tape.gradients(run({.epsilon = 0, .use_global_stats = true}));
  EXPECT_TRUE(holds(gradients[x], {2, 2}, {0.5, 0.125, 0.5, 0.125}, 1e-6));
  EXPECT_TRUE(holds(gradients[gamma], {2}, {0, 0}));
  EXPECT_TRUE(holds(variance, {2}, {4, 64}));
}

TEST_F(BatchNorm, LearnsNothingFromAnEmptyBatch) {
  x = Tensor::full({0, 2}, 0);
  Tape tape(std::vector{beta});
  EXPECT_TRUE(holds(tape.gradients(run({})) [beta], { 2 }, {0, 0}));
  EXPECT_TRUE(holds(mean, {2}, {1, 2}));
}

TEST_F(BatchNorm, MeasuresEveryRowOfABatchTooLongForOneRound) {
  constexpr Index rows = 701;
  constexpr Index channels = 4100;
  std::vector<float> values(rows * channels);
  std::vector<float> means(channels);
  for (Index c = 0; c < channels; ++c) {
    for (Index row = 0; row < rows; ++row) values[row * channels + c] = static_cast<float>(row + c);
    means[c] = static_cast<float>(350 + c);
  }
  const Tensor ones = Tensor::full({channels}, 1);
  const BackendScope reference(Backend::reference);
  const Tensors outputs = invoke_all<ops::BatchNormTraining>(
      {Tensor::from({rows, channels}, values), ones, ones}, BatchNormOptions{});
  EXPECT_TRUE(holds(outputs[1], {channels}, means));
  EXPECT_TRUE(near(outputs[2], Tensor::full({channels}, (701.0F * 701 - 1) / 12)));
}

TEST_F(BatchNorm, RefusesWhatDoesNotFit) {
  EXPECT_TRUE(refuses([&] { run({.axis = 2}); }, {"batch_norm: shape (2, 2) has no axis 2"}));
  EXPECT_TRUE(refuses([&] { run({.epsilon = -1}); }, {"epsilon is -1"}));
  EXPECT_TRUE(refuses([&] { run({.momentum = 2}); }, {"momentum is 2"}));
  variance = Tensor::full({3}, 1);
  for (const bool training : {false, true}) {
    const TrainingScope scope(training);
    EXPECT_TRUE(refuses([&] { run({}); }, {"batch_norm: variance is (3), but must be (2)"}));
  }
}

TEST_F(BatchNorm, MovesNeitherStatisticIfOneIsWatched) {
  const Tape tape(std::vector{x, variance});
  EXPECT_TRUE(fails_with([&] { run({}); }, {"batch_norm: cannot write in place"}));
  EXPECT_TRUE(holds(mean, {2}, {1, 2}));
}

}  // namespace
}  // namespace oprt::test
