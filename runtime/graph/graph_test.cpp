// SPDX-License-Identifier: Apache-2.0
#include "oprt/graph.h"

#include <thread>

#include "core/memory.h"
#include "oprt/autograd.h"
#include "oprt/ops.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using Lines = std::vector<std::string>;
using Tensors = std::vector<Tensor>;

class Tracing : public BackendTest {
 protected:
  Tensor x = Tensor::from({2}, {1, -2});
};

TEST_F(Tracing, KeepsOnlyWhatTheResultNeedsAndFoldsConstants) {
  const Graph graph(
      [&](const Tensor& input) {
        softmax(input);
        return multiply(input, relu(x));
      },
      x);
  EXPECT_EQ(graph.operators(), Lines{"multiply"});
  EXPECT_TRUE(holds(graph(Tensor::from({2}, {5, 7})), {2}, {5, 0}));
}

TEST_F(Tracing, HoldsTheParametersAsTheyWere) {
  Tensor parameter = Tensor::full({2}, 10);
  const Graph graph([&](const Tensor& input) { return input + parameter; }, x);
  parameter += 1;
  EXPECT_TRUE(holds(graph(x), {2}, {11, 8}));
}

TEST_F(Tracing, GivesInputsConstantsAndRepeatedResultsAsNewArrays) {
  const Graph graph(
      [&](Inputs in) {
        const Tensor total = in[0] + in[1];
        return Tensors{total, in[1], x, total};
      },
      {x, x});
  for (int round = 0; round < 2; ++round) {
    Tensors y = graph.run({x, x});
    ASSERT_EQ(y.size(), 4);
    EXPECT_TRUE(near(concatenate(y, 0), Tensor::from({8}, {2, -4, 1, -2, 1, -2, 2, -4})));
    for (Tensor& result : y) result += 1;
  }
}

TEST_F(Tracing, IsNotInTrainingEvenInsideATape) {
  const Tape tape({x});
  const Graph graph([&](const Tensor& input) { return dropout(input, random, {.p = 1}); }, x);
  EXPECT_TRUE(near(graph(x), x));
}

TEST_F(Tracing, ServesSeveralThreadsAtOnce) {
  const Graph graph([](const Tensor& input) { return relu(input * 2) + 1; }, x);
  const auto serve = [&](float value) {
    for (int round = 0; round < 50; ++round) {
      EXPECT_TRUE(near(graph(Tensor::full({2}, value)), Tensor::full({2}, 2 * value + 1)));
    }
  };
  const std::jthread other(serve, 1.0F);
  serve(2);
}

TEST_F(Tracing, FreesEachValueAfterItsLastUse) {
  const Tensor wide = Tensor::full({1 << 14}, 1);
  const Graph graph(
      [](Tensor y) {
        for (int i = 0; i < 30; ++i) y = relu(y);
        return y;
      },
      wide);
  wait_all();
  reset_peak_memory();
  const std::size_t before = memory_use().now;
  graph(wide).wait();
  EXPECT_LE(memory_use().peak - before, 6U << 16U);
}

TEST_F(Tracing, WritesIntoGivenOutputs) {
  const Graph graph([](const Tensor& input) { return input * 3; }, x);
  const Tensor y = Tensor::full({2}, 0);
  graph.run_into({x}, {y});
  EXPECT_TRUE(holds(y, {2}, {3, -6}));
  EXPECT_TRUE(refuses([&] { graph.run_into({y}, {y}); }, {"an output is also an input"}));
}

TEST_F(Tracing, AnErrorNamesItsOperatorAndTheNextRunIsClean) {
  const auto index = [](std::int64_t i) { return Tensor::from<std::int64_t>({1}, {i}); };
  const Graph graph([&](const Tensor& indices) { return take(x, indices); }, index(0));
  EXPECT_TRUE(refuses([&] { graph(index(9)).wait(); }, {"take: ", "9"}));
  EXPECT_TRUE(holds(graph(index(1)), {1}, {-2}));
}

TEST_F(Tracing, RefusesOtherInputsAndFunctionsThatCannotBeFixed) {
  const Graph graph([](const Tensor& input) { return relu(input); }, x);
  EXPECT_TRUE(refuses([&] { graph(Tensor::full({3}, 0)); },
                      {"input 1 is float32 (3), but it was traced as float32 (2)"}));
  EXPECT_TRUE(refuses([&] { graph.run({}); }, {"it has 1 input, but was given 0"}));
  EXPECT_TRUE(refuses([&] { Graph([](const Tensor& in) { return in * sum(in).item(); }, x); },
                      {"cannot read a placeholder"}));
  EXPECT_TRUE(refuses([&] { Graph([](const Tensor& in) { return in + blank({2}); }, x); },
                      {"does not come of its inputs"}));
}

// Inference in a graph reuses memory and layouts in ways that single calls do not.
TEST_F(Tracing, GivesWhatEveryOperatorGivesByItself) {
  for (const OperatorExamples& examples : catalogue()) {
    const Example example = examples.draw(Draw(random));
    const auto function = [&](Inputs inputs) -> Tensors { return example.call(inputs); };
    const Tensors expected = function(example.inputs);
    const Tensors actual = Graph(function, example.inputs).run(example.inputs);
    ASSERT_EQ(actual.size(), expected.size()) << examples.name;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      EXPECT_TRUE(near(actual[i], expected[i], 1e-4)) << examples.name;
    }
  }
}

}  // namespace
}  // namespace oprt::test
