// SPDX-License-Identifier: Apache-2.0
#include <thread>

#include "core/memory.h"
#include "oprt/autograd.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/loss.h"
#include "oprt/ops/shape.h"
#include "testing/assertions.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

class Taping : public BackendTest {
 protected:
  Tensor x = Tensor::from({2}, {2, 3});
  Tensor w = Tensor::from({2}, {5, 7});
};

TEST_F(Taping, SumsEveryPathThroughASharedResult) {
  Tape tape({x, w, x});
  const Tensor shared = x * w;
  const Gradients gradients = tape.gradients(shared * shared + shared + x);
  EXPECT_TRUE(holds(gradients[x], {2}, {106, 302}));
  EXPECT_TRUE(holds(gradients[w], {2}, {42, 129}));
}

TEST_F(Taping, WalksALongChainOfDiamondsOnce) {
  Tape tape({x});
  Tensor y = x;
  for (int i = 0; i < 2000; ++i) y = (y + y) * 0.5;
  EXPECT_TRUE(holds(tape.gradients(y)[x], {2}, {1, 1}));
}

TEST_F(Taping, WhatDidNotMatterGetsZerosAndWhatWasNotWatchedAnError) {
  const Tensor other = Tensor::full({2}, 4);
  Tape tape(Parameters{{"x", x}, {"w", w}});
  const Tensor dead_end = exp(w);
  const Gradients gradients = tape.gradients(x * other + stop_gradient(dead_end));
  EXPECT_TRUE(holds(gradients[x], {2}, {4, 4}));
  EXPECT_TRUE(holds(gradients[w], {2}, {0, 0}));
  EXPECT_TRUE(refuses([&] { gradients[other]; }, {"did not watch this tensor (2)"}));
}

TEST_F(Taping, WeighsSeveralOutputs) {
  Tape tape({x});
  const Tensor first = square(x);
  const Gradients gradients = tape.gradients_of({{first, w}, {first * 10, {}}, {x, {}}, {w, {}}});
  EXPECT_TRUE(holds(gradients[x], {2}, {61, 103}));
}

TEST_F(Taping, AnUnusedOutputOfAnOperatorCountsAsZero) {
  Tape tape({x});
  EXPECT_TRUE(holds(tape.gradients(split(x, {1, 1}, 0)[1] * 4)[x], {2}, {0, 4}));
}

TEST_F(Taping, GradientsTakeTheTypeOfTheirTensor) {
  Tape tape({x});
  const Tensor through_integers = cast(cast(x, DType::int32), DType::float16);
  EXPECT_TRUE(near(tape.gradients(square(cast(x, DType::float16)) + through_integers)[x], x * 2));
}

TEST_F(Taping, EachGradientIsAnArrayOfItsOwn) {
  const Tensor incoming = Tensor::full({2}, 1);
  Tape tape({x, w});
  const Gradients gradients = tape.gradients(x + w, incoming);
  Tensor of_x = gradients[x];
  of_x *= 9;
  EXPECT_TRUE(holds(gradients[w], {2}, {1, 1}));
  EXPECT_TRUE(holds(incoming, {2}, {1, 1}));
}

TEST_F(Taping, APauseMakesConstants) {
  Tape tape({x});
  Tensor constant;
  {
    const PauseScope pause;
    constant = x * x;
  }
  EXPECT_TRUE(holds(tape.gradients(constant * x)[x], {2}, {4, 9}));
}

TEST_F(Taping, TrainingFollowsTheInnermostScopeElseTheTape) {
  EXPECT_FALSE(is_training());
  Tape tape({x});
  EXPECT_TRUE(is_training());
  {
    const PauseScope pause;
    EXPECT_FALSE(is_training());
    const TrainingScope training(true);
    EXPECT_TRUE(is_training());
  }
  Tensor y;
  {
    const TrainingScope inference(false);
    y = dropout(x, random, {.p = 1}) * w;
  }
  EXPECT_TRUE(is_training());
  EXPECT_TRUE(holds(tape.gradients(y)[x], {2}, {5, 7}));
  EXPECT_FALSE(is_training());
}

TEST_F(Taping, RefusesMisuse) {
  EXPECT_TRUE(refuses([&] { Tape({x, x > 0}); }, {"Tape: tensor 2 is boolean"}));
  EXPECT_TRUE(refuses([] { Tape(Parameters{{"bias", {}}}); }, {"Tape: 'bias' is not defined"}));
  EXPECT_TRUE(refuses([&] { Tape({x}).gradients(w * 2); }, {"not computed from a watched"}));
  EXPECT_TRUE(refuses([&] { Tape({x}).gradients(x * 2, Tensor::full({3}, 1)); },
                      {"gradients: ", "(2) cannot be float32 (3)"}));
  Tape tape({x});
  EXPECT_TRUE(refuses([&] { Tape({w}); }, {"already recording"}));
  tape.gradients(x);
  EXPECT_TRUE(refuses([&] { tape.gradients(x); }, {"this tape has ended"}));
}

TEST_F(Taping, AnErrorReachesOnlyTheGradientsThatDependOnIt) {
  const Tensor integers = Tensor::from<std::int32_t>({2}, {1, 0});
  const Tensor broken = cast(integers / integers, DType::float32);
  Tape tape({x, w});
  const Gradients gradients = tape.gradients(x * broken + square(w), full_like(x, 1));
  EXPECT_TRUE(holds(gradients[w], {2}, {10, 14}));
  EXPECT_TRUE(refuses([&] { gradients[x].wait(); }, {"divide: an integer is divided by 0"}));
}

TEST_F(Taping, ThreadsRecordApartOverSharedWeights) {
  std::vector<Tensor> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) {
      threads.emplace_back([&, i] {
        for (int round = 0; round < 50; ++round) {
          Tape tape({w});
          results[i] = tape.gradients(w * x * static_cast<double>(i))[w];
        }
      });
    }
    EXPECT_FALSE(is_training());
  }
  for (std::size_t i = 0; i < results.size(); ++i) {
    EXPECT_TRUE(near(results[i], x * static_cast<double>(i)));
  }
  EXPECT_NO_THROW(w += x);
}

TEST_F(Taping, LetsGoOfWhatItRecorded) {
  wait_all();
  const std::size_t before = memory_use().now;
  Tape tape({x});
  tape.gradients(exp(x * Tensor::full({1 << 17, 2}, 0)));
  wait_all();
  EXPECT_LT(memory_use().now, before + (1U << 19U));
}

class WritingInPlace : public Taping {};

TEST_F(WritingInPlace, ToAnInputNamesTheOperatorAndSpoilsNothing) {
  Tape tape({w});
  const Tensor loss = squared_error(w, x, Reduction::sum);
  EXPECT_TRUE(refuses([&] { x.assign(Tensor::full({2}, 0)); },
                      {"assign: cannot write in place", "squared_error needs it"}));
  EXPECT_TRUE(refuses([&] { x += 1; }, {"+=: cannot write in place", "squared_error needs it"}));
  EXPECT_TRUE(holds(tape.gradients(loss)[w], {2}, {6, 8}));
  EXPECT_TRUE(holds(x += 1, {2}, {3, 4}));
}

TEST_F(WritingInPlace, ToAWatchedTensorOrAResultIsRefusedEvenInAPause) {
  Tape tape({w});
  EXPECT_TRUE(refuses([&] { w -= x; }, {"-=: ", "a tape watches it"}));
  Tensor y = tanh(w);
  const PauseScope pause;
  EXPECT_TRUE(refuses([&] { y *= 2; }, {"*=: ", "tanh needs it"}));
}

TEST_F(WritingInPlace, ARecordedResultCannotBeStoredUnlessItsGradientIsStopped) {
  Tape tape({w});
  const Tensor y = square(w);
  EXPECT_TRUE(refuses([&] { x.assign(y); }, {"assign: ", "of square", "gradient would be lost"}));
  EXPECT_TRUE(refuses([&] { x += y; }, {"+=: ", "of square", "gradient would be lost"}));
  EXPECT_TRUE(refuses([&] { x /= w; }, {"/=: ", "gradient would be lost"}));
  EXPECT_TRUE(holds(x, {2}, {2, 3}));
  x += stop_gradient(y);
  EXPECT_TRUE(holds(tape.gradients(y)[w], {2}, {10, 14}));
  EXPECT_TRUE(holds(x, {2}, {27, 52}));
}

TEST_F(WritingInPlace, IsRefusedFromAnotherThreadToo) {
  Tape tape({w});
  const Tensor y = w * x;
  std::thread([&] { EXPECT_TRUE(fails_with([&] { x += 1; }, {"multiply needs it"})); }).join();
  EXPECT_TRUE(holds(tape.gradients(y)[w], {2}, {2, 3}));
}

TEST_F(WritingInPlace, IsAllowedOnceATapeIsAbandoned) {
  Tensor y;
  {
    const Tape tape({w});
    y = w * x;
  }
  x.assign(y);
  y += w;
  EXPECT_TRUE(holds(w -= y - x, {2}, {0, 0}));
}

TEST_F(WritingInPlace, JustAfterBackwardLeavesTheGradientsAlone) {
  for (int step = 0; step < 20; ++step) {
    Tape tape({x, w});
    const Gradients gradients = tape.gradients(x * w);
    x.assign(gradients[x]);  // Swaps the two.
    w.assign(gradients[w]);
  }
  EXPECT_TRUE(holds(x, {2}, {2, 3}));
  EXPECT_TRUE(holds(w, {2}, {5, 7}));
}

}  // namespace
}  // namespace oprt::test
