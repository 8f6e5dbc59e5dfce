// SPDX-License-Identifier: Apache-2.0
#include "ops/fully_connected.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/geometry.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

void multiply(const FullyConnected::Geometry& g, const Call& call, DotFunction combine) {
  const auto x = call.input(0);
  const auto weight = call.input(1);
  const auto bias = call.inputs.size() > 2 ? call.input(2) : std::span<const float>();
  const auto y = call.output();
  for (std::int64_t row = 0; row < g.rows; ++row) {
    for (std::int64_t unit = 0; unit < g.hidden; ++unit) {
      y[row * g.hidden + unit] =
          combine(x.subspan(row * g.features, g.features),
                  weight.subspan(unit * g.features, g.features), bias.empty() ? 0 : bias[unit]);
    }
  }
}

}  // namespace

FullyConnected::Geometry FullyConnected::geometry(const Shape& x, const Shape& weight) const {
  if (x.rank() == 0) throw Error("the input must have at least one axis");
  if (weight.rank() != 2) {
    throw Error(concat("weight is ", weight, ", but must be (hidden, features)"));
  }
  const AxisSplit split = split_at(x, options_.flatten ? 0 : -1);
  const Geometry g = options_.flatten ? Geometry{split.length, split.inner, weight[0]}
                                      : Geometry{split.outer, split.length, weight[0]};
  if (weight[1] != g.features) {
    throw Error(concat("weight has ", weight[1], " features, but the input has ", g.features));
  }
  return g;
}

std::string FullyConnected::attributes() const {
  return concat("flatten=", options_.flatten);
}

std::vector<Shape> FullyConnected::output_shapes(std::span<const Shape> inputs) const {
  const Geometry g = geometry(inputs[0], inputs[1]);
  if (inputs.size() > 2) require_vector("bias", inputs[2], g.hidden);
  if (options_.flatten) return {Shape{g.rows, g.hidden}};
  std::vector<std::int64_t> lengths(inputs[0].begin(), inputs[0].end() - 1);
  lengths.push_back(g.hidden);
  return {Shape(lengths)};
}

void FullyConnected::reference(const Call& call) const {
  multiply(geometry(call.input_shape(0), call.input_shape(1)), call, dot);
}

void FullyConnected::tolerance(const Call& call) const {
  multiply(geometry(call.input_shape(0), call.input_shape(1)), call, dot_tolerance);
}

}  // namespace oprt::ops

oprt::Tensor oprt::fully_connected(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                   const FullyConnectedOptions& options) {
  std::vector inputs{x, weight};
  if (bias.defined()) inputs.push_back(bias);
  return invoke<ops::FullyConnected>(inputs, options);
}
