// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>

#include "dispatch/backends.h"
#include "oprt/autograd.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/reduce.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

ExampleCall seeded(std::uint64_t seed, const DropoutOptions& options) {
  return [=](Inputs x) {
    Random random(seed);
    return dropout(x[0], random, options);
  };
}

OPERATOR_EXAMPLES() {
  const auto draw_case = [](const Draw& draw) -> Example {
    const Shape shape = draw.shape();
    DropoutOptions options{.p = draw.number(0, 0.9F), .always = draw.coin()};
    if (draw.coin()) options.axes = {draw.axis(shape)};
    return {{draw.tensor(shape)}, seeded(draw.random().bits(), options)};
  };
  const auto large = []() -> LargeExample { return {{blank({huge})}, seeded(1, {}), {{huge}}}; };
  examples.push_back({"dropout", draw_case, large});
}

class Dropout : public BackendTest {
 protected:
  const Tensor ones = Tensor::full({40'000}, 1);
  const TrainingScope training{true};
};

TEST_F(Dropout, DropsItsShareIndependentlyAndKeepsTheMean) {
  const auto first = dropout(ones, random, {.p = 0.75}).to_vector();
  const auto second = dropout(ones, random, {.p = 0.75}).to_vector();
  const auto kept = std::ranges::count(first, 4.0F);
  EXPECT_EQ(kept + std::ranges::count(first, 0.0F), std::ssize(first));
  int neighbours = 0;
  int twice = 0;
  for (std::size_t i = 1; i < first.size(); ++i) {
    neighbours += static_cast<int>(first[i] * first[i - 1] > 0);
    twice += static_cast<int>(first[i] * second[i] > 0);
  }
  // Each bound is some eight standard deviations.
  EXPECT_NEAR(static_cast<double>(kept), 10'000, 700);
  EXPECT_NEAR(neighbours, 2500, 460);
  EXPECT_NEAR(twice, 2500, 400);
}

TEST_F(Dropout, OutsideTrainingDropsOnlyIfAlways) {
  const TrainingScope inference(false);
  Random untouched = random;
  EXPECT_TRUE(near(dropout(ones, random), ones));
  EXPECT_EQ(random.bits(), untouched.bits());
  EXPECT_EQ(min(dropout(ones, random, {.always = true})).item(), 0);
}

TEST_F(Dropout, TheMaskIsTheSameOnEveryBackEndAndInEveryType) {
  Random twin = random;
  const Tensor here = dropout(ones, random);
  const DispatchScope reference(
      {.kernels = find_kernels(Backend::reference), .debug_check = false});
  EXPECT_TRUE(near(cast(dropout(cast(ones, DType::float16), twin), DType::float32), here));
}

TEST_F(Dropout, ElementsAlongTheAxesShareTheirFate) {
  const Tensor y = dropout(Tensor::full({3, 200, 5}, 1), random, {.axes = {0, -1}});
  EXPECT_TRUE(near(min(y, {.axes = {0, 2}}), max(y, {.axes = {0, 2}})));
  EXPECT_NE(min(y).item(), max(y).item());
}

TEST_F(Dropout, TheEndsOfTheRangeKeepAllAndNone) {
  EXPECT_TRUE(near(dropout(ones, random, {.p = 0}), ones));
  EXPECT_TRUE(near(dropout(ones, random, {.p = 1}), ones * 0));
}

TEST_F(Dropout, RefusesBadOptionsEvenOutsideTraining) {
  EXPECT_TRUE(refuses([&] { dropout(ones, random, {.p = std::nanf("")}); }, {"dropout: p is nan"}));
  const TrainingScope inference(false);
  EXPECT_TRUE(refuses([&] { dropout(ones, random, {.p = 1.5}); }, {"dropout: p is 1.5"}));
  EXPECT_TRUE(refuses([&] { dropout(ones, random, {.axes = {1}}); }, {"dropout: ", "no axis 1"}));
}

}  // namespace
}  // namespace oprt::test
