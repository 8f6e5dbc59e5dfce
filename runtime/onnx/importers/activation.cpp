// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/activation.h"

#include <cmath>
#include <numbers>

#include "onnx/importers/tensors.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

Tensors rectify(const Node& node) {
  const Tensor x = node.input(0);
  return {is_floating(x.dtype()) ? relu(x) : maximum(x, scalar_like(x, 0))};
}

Tensors leaky(const Node& node) {
  return {leaky_relu(node.input(0), node.number("alpha", 0.01F))};
}

Tensors parametric(const Node& node) {
  const Tensor x = node.floating_input(0);
  const Tensor slope = node.input(1);
  const bool is_per_channel = node.opset() < 7 && rank_of(slope) == 1 && rank_of(x) > 1;
  return {prelu(x, is_per_channel ? aligned(slope, x, 1) : slope)};
}

Tensors thresholded(const Node& node) {
  const Tensor x = node.floating_input(0);
  return {where(x > node.number("alpha", 1), x, scalar_like(x, 0))};
}

Tensors exponential(const Node& node) {
  return {elu(node.input(0), node.number("alpha", 1))};
}

Tensors scaled_exponential(const Node& node) {
  return {elu(node.input(0), node.number("alpha", 1.67326319F)) *
          node.number("gamma", 1.05070102F)};
}

Tensors continuous_exponential(const Node& node) {
  const float alpha = node.number("alpha", 1);
  if (alpha <= 0) refuse(concat("alpha ", alpha));
  return {elu(node.floating_input(0) / alpha, 1) * alpha};
}

Tensors gaussian(const Node& node) {
  const Tensor x = node.floating_input(0);
  if (node.choice<bool>("approximate", {{"none", true}, {"tanh", false}})) return {gelu(x)};
  // (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel where u is far below 0.
  return {x * sigmoid(x * (square(x) * 0.044715 + 1) * std::sqrt(8 / std::numbers::pi))};
}

Tensor mish(const Tensor& x) {
  return x * tanh(softplus(x));
}

Tensors linear_sigmoid(const Node& node) {
  return {hard_sigmoid(node.input(0), node.number("alpha", 0.2F), node.number("beta", 0.5F))};
}

Tensors shrink(const Node& node) {
  const Tensor x = node.floating_input(0);
  const float bias = node.number("bias", 0);
  const float lambda = node.number("lambd", 0.5F);
  return {where(x < -lambda, x + bias, where(x > lambda, x - bias, scalar_like(x, 0)))};
}

Tensor hardmax(const Tensor& x, const SoftmaxOptions& options) {
  const Tensor best = argmax(x, {.axis = options.axis, .keep = true});
  const Tensor places = positions(x.shape()[axis_of(x, options.axis)]);
  return cast(equal(best, aligned(places, x, options.axis)), x.dtype());
}

/// Before opset 13, all axes from `axis` on count as one.
template <Tensor (*function)(const Tensor&, const SoftmaxOptions&)>
Tensors along_axis(const Node& node) {
  const Tensor x = node.input(0);
  if (node.opset() >= 13) return {function(x, {.axis = node.integer("axis", -1)})};
  const Index axis = node.integer("axis", 1);
  if (axis == -1 || axis == rank_of(x) - 1) return {function(x, {})};
  return {reshape_like(function(as_matrix(x, axis), {}), x)};
}

Tensors keep_all(const Node& node) {
  const Tensor x = node.input(0);
  const bool trains = node.has_input(2) && node.input(2).item() != 0;
  if (trains && (!node.has_input(1) || node.input(1).item() != 0)) {
    refuse("training_mode with a ratio above 0");
  }
  if (!node.wants_output(1)) return {x};
  const DType mask = node.opset() < 10 ? x.dtype() : DType::boolean;
  return {x, broadcast_to(Tensor::full({}, 1, mask), x.shape())};
}

constexpr auto table = std::to_array<Importer>({
    {"Celu", continuous_exponential, 1, "alpha"},
    {"Dropout", keep_all, 3, "is_test ratio seed"},
    {"Elu", exponential, 1, "alpha"},
    {"Gelu", gaussian, 1, "approximate"},
    {"HardSigmoid", linear_sigmoid, 1, "alpha beta"},
    {"HardSwish", unary<hard_swish>},
    {"Hardmax", along_axis<hardmax>, 1, "axis"},
    {"LeakyRelu", leaky, 1, "alpha"},
    {"LogSoftmax", along_axis<log_softmax>, 1, "axis"},
    {"Mish", unary<mish>},
    {"PRelu", parametric, 2},
    {"Relu", rectify},
    {"Selu", scaled_exponential, 1, "alpha gamma"},
    {"Shrink", shrink, 1, "bias lambd"},
    {"Sigmoid", unary<sigmoid>},
    {"Softmax", along_axis<softmax>, 1, "axis"},
    {"Softplus", unary<softplus>},
    {"Softsign", unary<softsign>},
    {"Tanh", unary<tanh>},
    {"ThresholdedRelu", thresholded, 1, "alpha"},
});

}  // namespace

Importers activation_importers() {
  return table;
}

}  // namespace oprt::onnx
