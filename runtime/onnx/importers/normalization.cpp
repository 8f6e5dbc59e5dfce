// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/normalization.h"

#include "onnx/importers/tensors.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

float epsilon_of(const Node& node) {
  return node.number("epsilon", 1e-5F);
}

/// Both keep the reduced axes.
struct Moments {
  Tensor mean;
  Tensor variance;
};

Moments moments_of(const Tensor& x, const Axes& axes) {
  const ReduceOptions over{.axes = axes, .keep = true};
  const Tensor centre = mean(x, over);
  return {centre, mean(square(x - centre), over)};
}

/// Gives the moving statistics as outputs, and leaves the inputs alone.
Tensors train_batch(const Node& node) {
  const Tensor x = node.floating_input(0);
  Axes axes = axes_between(2, rank_of(x));
  axes.insert(axes.begin(), 0);
  const Moments batch = moments_of(x, axes);
  const auto per_channel = [&](std::size_t i) {
    return aligned(as_type(node.input(i), x.dtype()), x, 1);
  };
  const auto moved = [&](const Tensor& moving, const Tensor& seen) {
    const float momentum = node.number("momentum", 0.9F);
    return moving * momentum + as_type(reshape_like(seen, moving), moving.dtype()) * (1 - momentum);
  };
  return {
      (x - batch.mean) / sqrt(batch.variance + epsilon_of(node)) * per_channel(1) + per_channel(2),
      moved(node.input(3), batch.mean), moved(node.input(4), batch.variance)};
}

Tensors batch(const Node& node) {
  if (!node.flag("spatial", true)) refuse("spatial 0");
  if (node.flag("training_mode")) return train_batch(node);
  const Tensor x = node.input(0);
  const auto input = [&](std::size_t i) { return as_type(node.input(i), x.dtype()); };
  return {batch_norm(x, input(1), input(2), input(3), input(4),
                     {.epsilon = epsilon_of(node), .fix_gamma = false, .use_global_stats = true})};
}

Tensors instance(const Node& node) {
  return {
      instance_norm(node.input(0), node.input(1), node.input(2), {.epsilon = epsilon_of(node)})};
}

Tensors group(const Node& node) {
  return {group_norm(node.input(0), node.input(1), node.input(2),
                     {.groups = node.integer("num_groups"), .epsilon = epsilon_of(node)})};
}

/// ONNX normalises over all axes from `axis` on, and oprt over one.
Tensors layer(const Node& node) {
  const Tensor x = node.floating_input(0);
  const Index axis = axis_of(x, node.integer("axis", -1));
  const Shape normalised(std::span(x.shape().begin() + axis, x.shape().end()));
  const auto flat = [&](const Tensor& given) {
    if (given.shape().rank() > normalised.rank())
      refuse(concat("a scale or bias of ", given.shape()));
    return as_shape(given.shape() == normalised ? given : broadcast_to(given, normalised),
                    {normalised.elements()});
  };
  const Tensor rows = normalised.rank() == 1 ? x : as_matrix(x, axis);
  const Tensor bias = node.has_input(2) ? node.input(2) : scalar_like(x, 0);
  const Tensor y =
      as_shape(layer_norm(rows, flat(node.input(1)), flat(bias), {.epsilon = epsilon_of(node)}),
               lengths_of(x));
  if (!node.wants_output(1) && !node.wants_output(2)) return {y};

  if (node.integer("stash_type", 1) != 1) refuse(concat("stash_type ", node.integer("stash_type")));
  const Moments moments = moments_of(as_type(x, DType::float32), axes_between(axis, rank_of(x)));
  return {y, moments.mean, reciprocal(sqrt(moments.variance + epsilon_of(node)))};
}

Tensors mean_variance(const Node& node) {
  const Tensor x = node.floating_input(0);
  const Moments moments = moments_of(x, node.has("axes") ? node.integers("axes") : Axes{0, 2, 3});
  return {(x - moments.mean) / (sqrt(moments.variance) + 1e-9)};
}

Tensors by_norm(const Node& node) {
  const Tensor x = node.floating_input(0);
  const ReduceOptions along{.axes = {node.integer("axis", -1)}, .keep = true};
  const Index p = node.integer("p", 2);
  if (p != 1 && p != 2) throw Error(concat("p is ", p, ", but must be 1 or 2"));
  const Tensor total = sum(p == 1 ? abs(x) : square(x), along);
  const Tensor divisor = where(total > 0, total, full_like(total, 1));
  return {x / (p == 1 ? divisor : sqrt(divisor))};
}

Tensors local_response(const Node& node) {
  return {lrn(node.input(0), {.size = node.integer("size"),
                              .alpha = node.number("alpha", 1e-4F),
                              .beta = node.number("beta", 0.75F),
                              .k = node.number("bias", 1)})};
}

constexpr auto table = std::to_array<Importer>({
    {"BatchNormalization", batch, 5, "epsilon is_test momentum spatial training_mode"},
    {"GroupNormalization", group, 3, "epsilon num_groups stash_type"},
    {"InstanceNormalization", instance, 3, "epsilon"},
    {"LRN", local_response, 1, "alpha beta bias size"},
    {"LayerNormalization", layer, 3, "axis epsilon stash_type"},
    {"LpNormalization", by_norm, 1, "axis p"},
    {"MeanVarianceNormalization", mean_variance, 1, "axes"},
});

}  // namespace

Importers normalization_importers() {
  return table;
}

}  // namespace oprt::onnx
