// SPDX-License-Identifier: Apache-2.0
#include "testing/gradient_check.h"

#include <cmath>

#include "oprt/autograd.h"
#include "ops/rounding.h"

namespace oprt::test {
namespace {

using Values = std::vector<double>;

constexpr double step = 1e-6;

ops::Sum dot(const Values& a, const Values& b) {
  ops::Sum sum;
  for (std::size_t i = 0; i < a.size(); ++i) sum.add(a[i] * b[i]);
  return sum;
}

Tensor moved(const Tensor& x, const Values& direction, double distance) {
  Values values = x.to_doubles();
  for (std::size_t i = 0; i < values.size(); ++i) values[i] += distance * direction[i];
  return Tensor::from(x.shape(), values);
}

Values random_direction(const Tensor& x, Random& random) {
  return random.uniform(x.shape(), -1, 1).to_doubles();
}

/// The example as a scalar function: its outputs under random weights, or its implied loss.
class Objective {
 public:
  Objective(const Example& example, Random& random) : example_(&example) {
    for (const Tensor& y : example.call(example.inputs)) {
      weights_.push_back(is_floating(y.dtype()) ? Draw(random, y.dtype()).tensor(y.shape())
                                                : Tensor());
    }
  }

  ops::Sum operator()(Inputs inputs) const {
    const bool implied = example_->implied_loss != nullptr;
    const Results results = implied ? example_->implied_loss(inputs) : example_->call(inputs);
    ops::Sum sum;
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!is_floating(results[i].dtype())) continue;
      const Values values = results[i].to_doubles();
      const Values weights = implied ? Values(values.size(), 1) : weights_[i].to_doubles();
      for (std::size_t k = 0; k < values.size(); ++k) sum.add(values[k] * weights[k]);
    }
    return sum;
  }

  Values gradient(Inputs inputs, std::size_t position) const {
    Tape tape(std::vector{inputs[position]});
    const Results results = example_->call(inputs);
    std::vector<std::pair<Tensor, Tensor>> outputs;
    outputs.reserve(results.size());
    for (std::size_t i = 0; i < results.size(); ++i) outputs.emplace_back(results[i], weights_[i]);
    return tape.gradients_of(outputs)[inputs[position]].to_doubles();
  }

 private:
  const Example* example_;
  std::vector<Tensor> weights_;
};

testing::AssertionResult matches_at(const Objective& objective, std::vector<Tensor> inputs,
                                    std::size_t position, const std::vector<Values>& directions) {
  const Tensor x = inputs[position];
  const Values gradient = objective.gradient(inputs, position);
  for (const Values& direction : directions) {
    inputs[position] = moved(x, direction, step);
    const ops::Sum ahead = objective(inputs);
    inputs[position] = moved(x, direction, -step);
    const double measured = (ahead.value - objective(inputs).value) / (2 * step);
    const ops::Sum claimed = dot(gradient, direction);
    const double allowed = 1e-6 * claimed.magnitude + 1e-14 * (1 + ahead.magnitude) / step;
    if (std::abs(measured - claimed.value) <= allowed) continue;
    return testing::AssertionFailure()
           << "along a direction in input " << position + 1 << " " << to_string(x.shape())
           << ", backward gives " << claimed.value << " and finite differences " << measured;
  }
  return testing::AssertionSuccess();
}

std::vector<Values> directions_in(const Tensor& x, Random& random) {
  std::vector<Values> directions{random_direction(x, random)};
  for (int i = 0; i < 2 && x.shape().elements() > 0; ++i) {
    directions.emplace_back(x.shape().elements())[random.integer(0, x.shape().elements() - 1)] = 1;
  }
  return directions;
}

}  // namespace

testing::AssertionResult matches_finite_differences(const Example& example, Random& random) {
  const TrainingScope training(true);
  const Objective objective(example, random);
  const std::vector<std::size_t> positions = differentiable_inputs(example);
  for (const std::size_t position : positions) {
    std::vector<Tensor> inputs = example.inputs;
    const std::vector<Values> directions = directions_in(inputs[position], random);
    auto result = matches_at(objective, inputs, position, directions);
    // A step may cross a kink, such as ReLU's. A wrong gradient is wrong a little way off too.
    for (int retry = 0; retry < 4 && !result; ++retry) {
      for (const std::size_t i : positions) {
        inputs[i] = moved(inputs[i], random_direction(inputs[i], random), 1e-3);
      }
      result = matches_at(objective, inputs, position, directions);
    }
    if (!result) return result;
  }
  return testing::AssertionSuccess();
}

}  // namespace oprt::test
