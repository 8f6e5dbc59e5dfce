// SPDX-License-Identifier: Apache-2.0
#include "testing/example_tests.h"

#include <algorithm>

#include "core/memory.h"
#include "oprt/autograd.h"
#include "oprt/error.h"
#include "testing/assertions.h"
#include "testing/gradient_check.h"
#include "testing/suite.h"

namespace oprt::test {
namespace {

using Check = void (*)(const OperatorExamples& examples, Random& random);

bool has_gradient(const OperatorExamples& examples) {
  Random random(0);
  const Example example = examples.draw(Draw(random));
  if (differentiable_inputs(example).empty()) return false;
  std::vector<Tensor> blanks;
  blanks.reserve(example.inputs.size());
  for (const Tensor& x : example.inputs) blanks.push_back(blank(x.shape(), x.dtype()));
  return std::ranges::any_of(example.call(blanks), is_floating, &Tensor::dtype);
}

void check_gradient(const OperatorExamples& examples, Random& random) {
  for (int round = 0; round < 4; ++round) {
    ASSERT_TRUE(matches_finite_differences(examples.draw(Draw(random, DType::float64)), random));
  }
}

void check_both_ways(const OperatorExamples& examples, Random& random) {
  const DispatchScope checked({.kernels = current_dispatch().kernels, .debug_check = true});
  for (int round = 0; round < 6; ++round) {
    ASSERT_NO_THROW(run_both_ways(examples.draw(Draw(random)), random));
  }
}

Tensor spoiled(const Tensor& x, Random& random) {
  const Draw draw(random);
  std::vector<Index> lengths(x.shape().begin(), x.shape().end());
  DType dtype = x.dtype();
  const Index fault = draw.integer(0, 9);
  if (fault == 0) return {};
  if (fault <= 2) {
    dtype = draw.up_to(DType::float16);
  } else if (fault == 3 || lengths.empty()) {
    lengths = draw.integers(draw.integer(0, 5), 0, 3);
  } else if (fault == 4) {
    lengths.pop_back();
  } else {
    lengths[draw.axis(x.shape())] = fault <= 6 ? 0 : draw.integer(1, 9);
  }
  return Draw(random, dtype).tensor(Shape(lengths), -9, 9);
}

/// Throws nothing but an Error that starts with `name`.
void try_both_ways(const Example& example, const std::string& name, Random& random) {
  try {
    const TrainingScope training(true);
    for (const Tensor& y : example.call(example.inputs)) y.wait();
    if (std::ranges::all_of(example.inputs, &Tensor::defined)) run_both_ways(example, random);
  } catch (const Error& error) {
    EXPECT_TRUE(error.message().starts_with(name + ": ")) << error.message();
  }
}

void check_bad_input(const OperatorExamples& examples, Random& random) {
  // Such inputs can give NaN, which the debug check never passes.
  const DispatchScope unchecked({.kernels = current_dispatch().kernels, .debug_check = false});
  for (int round = 0; round < 30; ++round) {
    Example example = examples.draw(Draw(random));
    if (example.inputs.empty()) break;
    Tensor& victim = example.inputs[random.integer(0, std::ssize(example.inputs) - 1)];
    victim = spoiled(victim, random);
    try_both_ways(example, examples.name.substr(0, examples.name.find('/')), random);
    forget_errors();
  }
  EXPECT_NO_THROW(run_both_ways(examples.draw(Draw(random)), random)) << "after the errors";
}

void check_large_shape(const OperatorExamples& examples, Random& /*random*/) {
  wait_all();
  reset_peak_memory();
  const std::size_t before = memory_use().now;
  const LargeExample large = examples.large();
  std::vector<Tensor> watched;
  for (const Tensor& x : large.inputs) {
    if (is_floating(x.dtype())) watched.push_back(x);
  }
  Tape tape(watched);
  const Results results = large.call(large.inputs);

  std::vector<Shape> shapes;
  std::vector<std::pair<Tensor, Tensor>> outputs;
  for (const Tensor& y : results) {
    shapes.push_back(y.shape());
    outputs.emplace_back(y, Tensor());
  }
  EXPECT_EQ(shapes, large.outputs);
  for (const Tensor& x : large.inputs) shapes.push_back(x.shape());
  EXPECT_GE(std::ranges::max(shapes, {}, &Shape::elements).elements(), huge);
  // The tape throws if a gradient's shape is not that of its input.
  if (has_gradient(examples)) tape.gradients_of(outputs);
  wait_all();
  EXPECT_LT(memory_use().peak - before, 1U << 20U);
}

class ExampleTest : public BackendTest {
 public:
  ExampleTest(const OperatorExamples& examples, Check check)
      : examples_(&examples), check_(check) {}

  void TestBody() override { check_(*examples_, random); }

 private:
  const OperatorExamples* examples_;
  Check check_;
};

void add_test(const char* suite, const OperatorExamples& examples, Check check) {
  testing::RegisterTest(suite, examples.name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                        [&examples, check] { return new ExampleTest(examples, check); });
}

}  // namespace

void register_example_tests(bool kernels_only) {
  for (const OperatorExamples& examples : catalogue()) {
    add_test("BothWays", examples, check_both_ways);
    add_test("BadInput", examples, check_bad_input);
    if (kernels_only) continue;
    if (has_gradient(examples)) add_test("Gradient", examples, check_gradient);
    if (examples.large) add_test("LargeShape", examples, check_large_shape);
  }
}

}  // namespace oprt::test
