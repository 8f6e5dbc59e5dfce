// SPDX-License-Identifier: Apache-2.0
#include "ops/softmax.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

/// Sets each output to f(x minus the largest on its line, the line's sum of exponentials).
void for_each_line(const AxisSplit& g, const Call& call, auto f) {
  const auto x = call.input(0);
  const auto y = call.output();
  for (std::int64_t line = 0; line < g.outer * g.inner; ++line) {
    const std::int64_t first = line / g.inner * g.length * g.inner + line % g.inner;
    const auto at = [&](std::int64_t i) { return first + i * g.inner; };
    double largest = x[first];
    for (std::int64_t i = 1; i < g.length; ++i) largest = std::max<double>(largest, x[at(i)]);
    Sum sum;
    for (std::int64_t i = 0; i < g.length; ++i) sum.add(std::exp(x[at(i)] - largest));
    for (std::int64_t i = 0; i < g.length; ++i) {
      y[at(i)] = static_cast<float>(f(x[at(i)] - largest, sum));
    }
  }
}

}  // namespace

std::string Softmax::attributes() const {
  return concat("axis=", options_.axis);
}

std::vector<Shape> Softmax::output_shapes(std::span<const Shape> inputs) const {
  geometry(inputs[0]);  // Checks the axis.
  return {inputs[0]};
}

void Softmax::reference(const Call& call) const {
  for_each_line(geometry(call.input_shape(0)), call,
                [](double shifted, const Sum& sum) { return std::exp(shifted) / sum.value; });
}

void Softmax::tolerance(const Call& call) const {
  for_each_line(geometry(call.input_shape(0)), call, [](double shifted, const Sum& sum) {
    const double y = std::exp(shifted) / sum.value;
    if (y == 0) return 0.0;
    // exp is approximated, and turns an absolute error in its argument into a relative one.
    const double exp_error = (32 + 4 * std::abs(shifted)) * unit_roundoff;
    return y * (exp_error + sum.tolerance() / sum.value);
  });
}

}  // namespace oprt::ops

oprt::Tensor oprt::softmax(const Tensor& x, const SoftmaxOptions& options) {
  return invoke<ops::Softmax>({x}, options);
}
