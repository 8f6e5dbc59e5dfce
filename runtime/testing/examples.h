// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "oprt/tensor.h"
#include "testing/draw.h"

// An operator's test file gives examples of calling it, and each gets these tests:
//
//   Gradient.NAME   in float64, every gradient matches finite differences
//   BothWays.NAME   in float32, every kernel of the back end matches the reference, both ways
//   BadInput.NAME   other shapes and types give a result, or an Error that names the operator
//   LargeShape.NAME shapes, of gradients too, come out right at `huge` elements, in no memory

namespace oprt::test {

inline constexpr Index huge = 4'300'000'000;

using Inputs = const std::vector<Tensor>&;

/// One tensor or several.
struct Results : std::vector<Tensor> {
  Results(const Tensor& one) : vector{one} {}
  Results(std::vector<Tensor> several) : vector(std::move(several)) {}
};

/// Called many times, inside a Tape and outside, always in training; equal inputs must give equal
/// results. It must leave checking its inputs to the operator.
using ExampleCall = std::function<Results(Inputs)>;

struct Example {
  std::vector<Tensor> inputs;  ///< All defined.
  ExampleCall call;
  std::vector<std::size_t> constant{};  ///< Floating inputs that have no gradient, such as labels.
  /// For an operator whose backward is that of an implied loss: the terms of that loss.
  ExampleCall implied_loss{};
};

struct LargeExample {
  std::vector<Tensor> inputs;  ///< Placeholders. One of them, or an output, has `huge` elements.
  ExampleCall call;
  std::vector<Shape> outputs;
};

struct OperatorExamples {
  std::string name;  ///< Of the public function, and perhaps a variant: "batch_norm/training".
  std::function<Example(const Draw&)> draw;
  std::function<LargeExample()> large;
};

using Catalogue = std::vector<OperatorExamples>;

/// Those of every test file in this program.
const Catalogue& catalogue();

bool enlist_examples(void (*add)(Catalogue&)) noexcept;

/// A placeholder.
inline Tensor blank(const Shape& shape, DType dtype = DType::float32) {
  return Tensor::placeholder(shape, dtype);
}

/// The inputs of `example` that have a gradient.
std::vector<std::size_t> differentiable_inputs(const Example& example);

/// Runs `example` forward and backward on the current back end, and waits.
void run_both_ways(const Example& example, Random& random);

}  // namespace oprt::test

/// Begins a function that adds to `examples`, a Catalogue. Like TEST, it needs no list.
#define OPERATOR_EXAMPLES()                                                        \
  void add_examples(Catalogue& examples);                                          \
  [[maybe_unused]] const bool examples_are_listed = enlist_examples(add_examples); \
  void add_examples(Catalogue& examples)
