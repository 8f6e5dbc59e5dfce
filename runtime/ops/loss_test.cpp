// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/loss.h"

#include <cmath>

#include "oprt/autograd.h"
#include "oprt/ops/arithmetic.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

OperatorExamples class_examples(const char* name, decltype(&cross_entropy) loss) {
  const auto draw_case = [=](const Draw& draw) -> Example {
    const Shape shape = draw.shape(2);
    const Shape label_shape = ops::without_axes(shape, ops::AxisSet().set(1));
    std::vector<Index> labels = draw.integers(label_shape.elements(), 0, shape[1] - 1);
    ClassLossOptions options{.reduction = draw.up_to(Reduction::sum)};
    if (draw.coin()) options.ignore_label = -1;
    if (options.ignore_label && labels.size() > 1) labels.back() = -1;
    std::vector inputs{draw.tensor(shape, -3, 3), Tensor::from(label_shape, labels)};
    if (draw.coin()) inputs.push_back(draw.tensor({shape[1]}, 0.5, 2));
    return {inputs, [=](Inputs x) {
              ClassLossOptions weighted = options;
              if (x.size() > 2) weighted.class_weights = x[2];
              return loss(x[0], x[1], weighted);
            }};
  };
  return {name, draw_case, [=]() -> LargeExample {
            return {{blank({2, huge}), blank({2}, DType::int64), blank({huge})},
                    [=](Inputs x) { return loss(x[0], x[1], {.class_weights = x[2]}); },
                    {Shape()}};
          }};
}

OperatorExamples paired_examples(const char* name, decltype(&squared_error) loss) {
  const auto draw_case = [=](const Draw& draw) -> Example {
    const Shape shape = draw.shape(0);
    const Reduction reduction = draw.up_to(Reduction::sum);
    return {{draw.tensor(shape, -3, 3), draw.tensor(shape, 0, 1)},
            [=](Inputs x) { return loss(x[0], x[1], reduction); }};
  };
  return {name, draw_case, [=]() -> LargeExample {
            return {{blank({huge}), blank({huge})},
                    [=](Inputs x) { return loss(x[0], x[1], Reduction::none); },
                    {{huge}}};
          }};
}

OPERATOR_EXAMPLES() {
  examples.push_back(class_examples("negative_log_likelihood", negative_log_likelihood));
  examples.push_back(class_examples("cross_entropy", cross_entropy));
  examples.push_back(paired_examples("squared_error", squared_error));
  examples.push_back(paired_examples("absolute_error", absolute_error));
  examples.push_back(paired_examples("smooth_l1", smooth_l1));
  examples.push_back(paired_examples("binary_cross_entropy", binary_cross_entropy));
}

class Loss : public BackendTest {
 protected:
  const Tensor scores = Tensor::from({2, 2, 2}, {-1, -2, -3, -4, -5, -6, -7, -8});
  const Tensor labels = Tensor::from<Index>({2, 2}, {1, 0, 0, 0});
};

TEST_F(Loss, PicksTheLabelledClassAtEachPosition) {
  const auto loss = [&](const ClassLossOptions& options) {
    return negative_log_likelihood(scores, labels, options);
  };
  EXPECT_TRUE(holds(loss({.reduction = Reduction::none}), {2, 2}, {3, 2, 5, 6}));
  EXPECT_TRUE(holds(loss({.reduction = Reduction::sum}), {}, {16}));
  EXPECT_TRUE(holds(loss({}), {}, {4}, 1e-6));
  EXPECT_TRUE(holds(loss({.ignore_label = 0}), {}, {3}, 1e-6));
  EXPECT_TRUE(holds(loss({.class_weights = Tensor::from({2}, {1, 5})}), {}, {3.5}, 1e-6));
  EXPECT_TRUE(near(negative_log_likelihood(scores, cast(labels, DType::float16)), loss({})));
}

TEST_F(Loss, CrossEntropyOfSureAndOfEvenLogits) {
  const Tensor logits = Tensor::from({3, 2}, {500, -500, 500, -500, 7, 7});
  const Tensor classes = Tensor::from<std::uint8_t>({3}, {0, 1, 1});
  Tape tape(std::vector{logits});
  const Tensor loss = cross_entropy(logits, classes, {.reduction = Reduction::none});
  EXPECT_TRUE(holds(loss, {3}, {0, 1000, std::log(2.0F)}, 1e-4));
  EXPECT_TRUE(holds(tape.gradients(loss)[logits], {3, 2}, {0, 0, 1, -1, 0.5, -0.5}, 1e-5));
}

TEST_F(Loss, AHalfPrecisionMeanOfManyLabelsDoesNotOverflow) {
  const Tensor many = Tensor::full({70'000, 1}, -2, DType::float16);
  const Tensor zeros = Tensor::full({70'000}, 0);
  EXPECT_TRUE(holds(negative_log_likelihood(many, zeros, {.ignore_label = -1}), {}, {2}));
}

TEST_F(Loss, ALabelThatIsNoClassIsAnErrorAtTheRead) {
  for (const float label : {2.0F, -1.0F, 0.5F, std::nanf("")}) {
    const Tensor loss = cross_entropy(scores, Tensor::full({2, 2}, label));
    EXPECT_TRUE(refuses([&] { loss.wait(); }, {"cross_entropy: label ", "of the 2 classes"}));
  }
}

TEST_F(Loss, PairedLossesGiveKnownValues) {
  const Tensor x = Tensor::from({2}, {0.5, -2});
  const Tensor target = Tensor::from({2}, {0, 1});
  EXPECT_TRUE(holds(squared_error(x, target), {}, {4.625}));
  EXPECT_TRUE(holds(absolute_error(x, target, Reduction::sum), {}, {3.5}));
  EXPECT_TRUE(holds(smooth_l1(x, target, Reduction::none), {2}, {0.125, 2.5}));
  EXPECT_TRUE(
      holds(binary_cross_entropy(x, target, Reduction::none), {2}, {0.974077F, 2.126928F}, 1e-5));
  EXPECT_TRUE(
      holds(binary_cross_entropy(x * 1e3, target, Reduction::none), {2}, {500, 2000}, 1e-3));
}

TEST_F(Loss, RefusesShapesThatWouldOnlyBroadcast) {
  EXPECT_TRUE(refuses([] { squared_error(Tensor::full({3, 1}, 0), Tensor::full({3}, 0)); },
                      {"squared_error: target is (3), but must be (3, 1)"}));
  EXPECT_TRUE(refuses([&] { cross_entropy(scores, Tensor::full({2}, 0)); },
                      {"cross_entropy: labels is (2), but must be (2, 2)"}));
  EXPECT_TRUE(
      refuses([&] { cross_entropy(scores, labels, {.class_weights = Tensor::full({1}, 1)}); },
              {"cross_entropy: class_weights is (1), but must be (2)"}));
}

}  // namespace
}  // namespace oprt::test
