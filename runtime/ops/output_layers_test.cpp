// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>

#include "oprt/autograd.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/loss.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"
#include "testing/assertions.h"
#include "testing/examples.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

/// x seen as (rows, classes, positions), and the shape of its labels.
struct Layout {
  std::vector<Index> view;
  Shape labels;
};

Layout layout_of(const Shape& x, const SoftmaxOutputOptions& options) {
  if (!options.multi_output && !options.preserve_shape) {
    return {{x[0], x.elements() / x[0], 1}, {x[0]}};
  }
  const std::size_t axis = options.multi_output ? 1 : x.rank() - 1;
  const Shape labels = ops::without_axes(x, ops::AxisSet().set(axis));
  const Index rows = options.multi_output ? x[0] : labels.elements();
  return {{rows, x[axis], labels.elements() / rows}, labels};
}

/// In the shape of the view: `own` at each label's class and `others` at the rest, or 0 for -1.
Tensor target_of(const std::vector<Index>& labels, const Layout& layout, double own,
                 double others) {
  const Index classes = layout.view[1];
  const Index positions = layout.view[2];
  std::vector<double> values(labels.size() * classes);
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Index label = labels[i / (classes * positions) * positions + i % positions];
    if (label != -1) values[i] = label == i / positions % classes ? own : others;
  }
  return Tensor::from(Shape(layout.view), values);
}

double divisor_of(const std::vector<Index>& labels, const Layout& layout,
                  const SoftmaxOutputOptions& options) {
  if (options.normalization == OutputNormalization::valid) {
    const Index ignored = std::ranges::count(labels, options.ignore_label);
    return static_cast<double>(std::max<Index>(1, std::ssize(labels) - ignored));
  }
  const Index rows = options.normalization == OutputNormalization::batch ? layout.view[0] : 1;
  return static_cast<double>(rows * layout.view[2]);
}

SoftmaxOutputOptions softmax_options(const Draw& draw) {
  return {.grad_scale = draw.number(0.5, 2),
          .ignore_label = draw.integer(-1, 1),
          .use_ignore = draw.coin(),
          .multi_output = draw.integer(0, 2) == 0,
          .preserve_shape = draw.coin(),
          .normalization = draw.up_to(OutputNormalization::valid),
          .smooth_alpha = draw.coin() ? draw.number(0, 0.5) : 0};
}

ExampleCall softmax_call(const SoftmaxOutputOptions& options) {
  return [=](Inputs x) { return softmax_output(x[0], x[1], options); };
}

ExampleCall cross_entropy_with(const Tensor& target, const Layout& layout, double scale) {
  return [=](Inputs x) {
    return log_softmax(reshape(x[0], layout.view), {.axis = 1}) * target * -scale;
  };
}

Example softmax_example(const Draw& draw) {
  const Shape shape = draw.shape(2);
  const SoftmaxOutputOptions options = softmax_options(draw);
  const Layout layout = layout_of(shape, options);
  const Index classes = layout.view[1];
  std::vector<Index> labels = draw.integers(layout.labels.elements(), 0, classes - 1);
  if (options.use_ignore) labels.front() = options.ignore_label;
  const Tensor label =
      cast(Tensor::from(layout.labels, labels), draw.coin() ? draw.dtype() : DType::int32);
  const double scale = options.grad_scale / divisor_of(labels, layout, options);
  if (options.use_ignore) std::ranges::replace(labels, options.ignore_label, -1);
  const double moved = classes > 1 ? options.smooth_alpha : 0;
  const Tensor target =
      target_of(labels, layout, 1 - moved, moved / static_cast<double>(classes - 1));
  return {{draw.tensor(shape, -3, 3), label},
          softmax_call(options),
          {1},
          cross_entropy_with(target, layout, scale)};
}

Example distribution_example(const Draw& draw) {
  const Shape shape = draw.shape(2);
  const SoftmaxOutputOptions options = softmax_options(draw);
  const Layout layout = layout_of(shape, options);
  const Tensor target = softmax(draw.tensor(Shape(layout.view)), {.axis = 1});
  const Tensor x = draw.tensor(shape, -3, 3);
  return {{x, reshape_like(target, x)},
          softmax_call(options),
          {1},
          cross_entropy_with(target, layout, options.grad_scale)};
}

Example svm_example(const Draw& draw) {
  const Shape shape = draw.shape(2);
  const Layout layout = layout_of(shape, {});
  const SvmOutputOptions options{draw.number(0.5, 2), draw.number(0.5, 2), draw.coin()};
  const Tensor labels = draw.indices(layout.labels, layout.view[1]);
  const Tensor side = target_of(labels.to_integers(), layout, 1, -1);
  return {{draw.tensor(shape, -3, 3), labels},
          [=](Inputs x) { return svm_output(x[0], x[1], options); },
          {},
          [=](Inputs x) {
            const Tensor hinge = relu(options.margin - side * reshape(x[0], layout.view));
            return (options.use_linear ? hinge : square(hinge)) * options.regularization;
          }};
}

/// The implied loss is `factor` times `loss`.
OperatorExamples regression_examples(const char* name, decltype(&mae_regression_output) output,
                                     decltype(&squared_error) loss, double factor) {
  const auto draw_case = [=](const Draw& draw) -> Example {
    const bool is_column = draw.integer(0, 3) == 0;
    const Shape shape = is_column ? Shape{draw.integer(1, 9), 1} : draw.shape();
    const RegressionOutputOptions options{draw.number(0.5, 2)};
    const Index outputs = shape.elements() / shape[0];
    const double scale = factor * options.grad_scale / static_cast<double>(outputs);
    return {
        {draw.tensor(shape, -3, 3), draw.tensor(is_column ? Shape{shape[0]} : shape, 0, 1)},
        [=](Inputs x) { return output(x[0], x[1], options); },
        {1},
        [=](Inputs x) { return loss(x[0], reshape_like(x[1], x[0]), Reduction::none) * scale; }};
  };
  return {name, draw_case, [=]() -> LargeExample {
            return {{blank({1, huge}), blank({1, huge})},
                    [=](Inputs x) { return output(x[0], x[1], {}); },
                    {{1, huge}}};
          }};
}

LargeExample many_classes(const ExampleCall& call) {
  return {{blank({2, huge}), blank({2})}, call, {{2, huge}}};
}

OPERATOR_EXAMPLES() {
  examples.push_back(
      {"softmax_output", softmax_example, [] { return many_classes(softmax_call({})); }});
  examples.push_back({"softmax_output/distribution", distribution_example, {}});
  examples.push_back({"svm_output", svm_example, [] {
                        return many_classes([](Inputs x) { return svm_output(x[0], x[1]); });
                      }});
  examples.push_back(regression_examples("linear_regression_output", linear_regression_output,
                                         squared_error, 0.5));
  examples.push_back(regression_examples("logistic_regression_output", logistic_regression_output,
                                         binary_cross_entropy, 1));
  examples.push_back(
      regression_examples("mae_regression_output", mae_regression_output, absolute_error, 1));
}

class OutputLayer : public BackendTest {
 protected:
  /// Under an incoming gradient of 10.
  static Tensor softmax_gradient(const Shape& shape, const Tensor& label,
                                 const SoftmaxOutputOptions& options) {
    const Tensor x = Tensor::full(shape, 0);
    Tape tape(std::vector{x});
    return tape.gradients(softmax_output(x, label, options), Tensor::full(shape, 10))[x];
  }
};

TEST_F(OutputLayer, EachGivesItsPrediction) {
  const Tensor x = random.uniform({2, 3, 4}, -2, 2);
  const Tensor labels = Tensor::full({2}, 0);
  EXPECT_TRUE(near(softmax_output(x, labels), reshape_like(softmax(flatten(x)), x), 1e-6));
  EXPECT_TRUE(near(softmax_output(x, x, {.multi_output = true}), softmax(x, {.axis = 1}), 1e-6));
  EXPECT_TRUE(near(softmax_output(x, x, {.preserve_shape = true}), softmax(x), 1e-6));
  EXPECT_TRUE(near(linear_regression_output(x, x), x));
  EXPECT_TRUE(near(logistic_regression_output(x, x), sigmoid(x), 1e-6));
  EXPECT_TRUE(near(mae_regression_output(x, x), x));
  EXPECT_TRUE(near(svm_output(x, labels), x));
}

TEST_F(OutputLayer, SoftmaxGradientsAreAsDocumented) {
  const Tensor label = Tensor::from({2}, {0, 1});
  const auto is = [&](const SoftmaxOutputOptions& options, const std::vector<float>& values) {
    return holds(softmax_gradient({2, 2}, label, options), {2, 2}, values, 1e-5);
  };
  using enum OutputNormalization;
  EXPECT_TRUE(is({}, {-0.5, 0.5, 0.5, -0.5}));
  EXPECT_TRUE(is({.out_grad = true}, {-5, 5, 5, -5}));
  EXPECT_TRUE(is({.grad_scale = 8, .normalization = batch}, {-2, 2, 2, -2}));
  EXPECT_TRUE(is({.smooth_alpha = 0.25}, {-0.25, 0.25, 0.25, -0.25}));
  EXPECT_TRUE(
      is({.ignore_label = 1, .use_ignore = true, .normalization = valid}, {-0.5, 0.5, 0, 0}));
  EXPECT_TRUE(is({.ignore_label = 1, .normalization = valid}, {-0.5, 0.5, 0.5, -0.5}));
  EXPECT_TRUE(holds(softmax_gradient({1, 2, 2}, reshape(label, {1, 2}), {.multi_output = true}),
                    {1, 2, 2}, {-0.25, 0.25, 0.25, -0.25}, 1e-6));
  EXPECT_TRUE(holds(
      softmax_gradient({1, 2}, Tensor::full({1}, -1), {.use_ignore = true, .normalization = valid}),
      {1, 2}, {0, 0}));
}

TEST_F(OutputLayer, LabelsGetNoGradient) {
  const Tensor x = Tensor::from({1, 2}, {3, 5});
  const Tensor label = Tensor::from({1, 2}, {1, 1});
  Tape tape({x, label});
  const Gradients gradients = tape.gradients(linear_regression_output(x, label));
  EXPECT_TRUE(holds(gradients[x], {1, 2}, {1, 2}));
  EXPECT_TRUE(holds(gradients[label], {1, 2}, {0, 0}));
}

TEST_F(OutputLayer, ABadLabelSpoilsTheGradientButNotThePrediction) {
  const Tensor label = Tensor::full({1}, 7);
  EXPECT_TRUE(holds(softmax_output(Tensor::full({1, 2}, 0), label), {1, 2}, {0.5, 0.5}, 1e-6));
  EXPECT_TRUE(refuses([&] { softmax_gradient({1, 2}, label, {}).wait(); },
                      {"softmax_output: label 7 is not one of the 2 classes"}));
}

TEST_F(OutputLayer, RefusesLabelsOfAnotherShapeAndBadOptions) {
  const Tensor x = Tensor::full({2, 3, 4}, 0);
  EXPECT_TRUE(refuses([&] { softmax_output(x, Tensor::full({4, 2}, 0), {.multi_output = true}); },
                      {"softmax_output: label is (4, 2), but must be (2, 4)"}));
  EXPECT_TRUE(refuses([&] { softmax_output(x, x, {.smooth_alpha = 2}); }, {"smooth_alpha is 2"}));
  EXPECT_TRUE(
      refuses([&] { svm_output(x, x); }, {"svm_output: label is (2, 3, 4), but must be (2)"}));
  EXPECT_TRUE(refuses([&] { mae_regression_output(x, Tensor::full({2}, 0)); },
                      {"mae_regression_output: label is (2), but must be (2, 3, 4)"}));
}

}  // namespace
}  // namespace oprt::test
