// SPDX-License-Identifier: Apache-2.0
#include "ops/activation.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

struct Function {
  ActivationKind kind;
  std::string_view name;
  double (*apply)(double);
  double roundings;  ///< The relative error of a library's approximation, in unit roundoffs.
};

constexpr std::array functions = {
    Function{ActivationKind::relu, "relu", [](double x) { return x < 0 ? 0 : x; }, 0},
    Function{ActivationKind::sigmoid, "sigmoid", [](double x) { return 1 / (1 + std::exp(-x)); },
             128},
    Function{ActivationKind::tanh, "tanh", [](double x) { return std::tanh(x); }, 128},
};

const Function* find_function(ActivationKind kind) {
  const auto* found = std::ranges::find(functions, kind, &Function::kind);
  return found == functions.end() ? nullptr : found;
}

}  // namespace

std::string Activation::attributes() const {
  const Function* function = find_function(kind_);
  return concat("kind=", function ? to_text(function->name) : to_text(static_cast<int>(kind_)));
}

std::vector<Shape> Activation::output_shapes(std::span<const Shape> inputs) const {
  if (!find_function(kind_)) throw Error("there is no such kind");
  return {inputs[0]};
}

void Activation::reference(const Call& call) const {
  const Function& f = *find_function(kind_);
  std::ranges::transform(call.input(0), call.output().begin(),
                         [&](float x) { return static_cast<float>(f.apply(x)); });
}

void Activation::tolerance(const Call& call) const {
  const Function& f = *find_function(kind_);
  std::ranges::transform(call.input(0), call.output().begin(), [&](float x) {
    return static_cast<float>(f.roundings * unit_roundoff * std::abs(f.apply(x)));
  });
}

}  // namespace oprt::ops

oprt::Tensor oprt::activation(const Tensor& x, ActivationKind kind) {
  return invoke<ops::Activation>({x}, kind);
}
