// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/reduce.h"

#include "onnx/importers/tensors.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

using Reduce = Tensor (*)(const Tensor&, const ReduceOptions&);

template <Reduce function>
Tensors reduce(const Node& node) {
  const Tensor x = node.input(0);
  if (x.dtype() == DType::boolean) refuse("type boolean");
  const Axes axes = node.optional_list("axes", 1).value_or(Axes());
  // Over no axis, the steps around the reduction still apply: ReduceL1 gives |x|.
  if (axes.empty() && node.flag("noop_with_empty_axes"))
    return {function(unsqueeze(x, {0}), {.axes = {0}})};
  return {function(x, {.axes = axes, .keep = node.flag("keepdims", true)})};
}

/// For what is not whole even for integers, and is then rounded towards zero.
template <Reduce function>
Tensor in_fractions(const Tensor& x, const ReduceOptions& options) {
  if (is_floating(x.dtype())) return function(x, options);
  return cast(function(cast(x, DType::float64), options), x.dtype());
}

Tensor sum_of_squares(const Tensor& x, const ReduceOptions& options) {
  return sum(square(x), options);
}

Tensor l1_norm(const Tensor& x, const ReduceOptions& options) {
  return sum(abs(x), options);
}

Tensor l2_norm(const Tensor& x, const ReduceOptions& options) {
  return sqrt(sum_of_squares(x, options));
}

Tensor log_sum(const Tensor& x, const ReduceOptions& options) {
  return log(sum(x, options));
}

template <Tensor (*function)(const Tensor&, const ArgOptions&)>
Tensors find_extreme(const Node& node) {
  return {function(node.input(0), {.axis = node.integer("axis", 0),
                                   .keep = node.flag("keepdims", true),
                                   .last = node.flag("select_last_index")})};
}

Tensors best(const Node& node) {
  const auto [values, indices] =
      top_k(node.input(0), node.has("k") ? node.integer("k") : node.input_integer(1),
            {.axis = node.integer("axis", -1), .largest = node.flag("largest", true)});
  return {values, indices};
}

Tensors running_sum(const Node& node) {
  return {cumulative_sum(node.input(0), {.axis = node.input_integer(1),
                                         .exclusive = node.flag("exclusive"),
                                         .reverse = node.flag("reverse")})};
}

constexpr std::string_view over_axes = "axes keepdims noop_with_empty_axes";

constexpr auto table = std::to_array<Importer>({
    {"ArgMax", find_extreme<argmax>, 1, "axis keepdims select_last_index"},
    {"ArgMin", find_extreme<argmin>, 1, "axis keepdims select_last_index"},
    {"CumSum", running_sum, 2, "exclusive reverse"},
    {"ReduceL1", reduce<l1_norm>, 2, over_axes},
    {"ReduceL2", reduce<in_fractions<l2_norm>>, 2, over_axes},
    {"ReduceLogSum", reduce<in_fractions<log_sum>>, 2, over_axes},
    {"ReduceLogSumExp", reduce<in_fractions<log_sum_exp>>, 2, over_axes},
    {"ReduceMax", reduce<max>, 2, over_axes},
    {"ReduceMean", reduce<in_fractions<mean>>, 2, over_axes},
    {"ReduceMin", reduce<min>, 2, over_axes},
    {"ReduceProd", reduce<product>, 2, over_axes},
    {"ReduceSum", reduce<sum>, 2, over_axes},
    {"ReduceSumSquare", reduce<sum_of_squares>, 2, over_axes},
    {"TopK", best, 2, "axis k largest sorted"},
});

}  // namespace

Importers reduce_importers() {
  return table;
}

}  // namespace oprt::onnx
