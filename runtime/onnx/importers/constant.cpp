// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <cmath>

#include "onnx/importers/tensors.h"
#include "onnx/types.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

// Tensors that come from attributes and shapes. They have values even when inputs are placeholders.

namespace oprt::onnx {
namespace {

template <class T>
Tensor vector_of(const std::vector<T>& values) {
  return Tensor::from<T>({std::ssize(values)}, values);
}

Tensors constant(const Node& node) {
  if (node.has("value_int")) return {Tensor::from<Index>({}, {node.integer("value_int")})};
  if (node.has("value_float")) return {Tensor::full({}, node.number("value_float"))};
  if (node.has("value_ints")) return {vector_of(node.integers("value_ints"))};
  if (node.has("value_floats")) return {vector_of(node.numbers("value_floats"))};
  return {node.tensor("value")};
}

Tensors constant_of_shape(const Node& node) {
  const Tensor value = node.has("value") ? node.tensor("value") : Tensor::full({}, 0);
  return {broadcast_to(as_shape(value, {}), Shape(node.input_integers(0)))};
}

Tensors shape(const Node& node) {
  const Integers lengths = lengths_of(node.input(0));
  const Index rank = std::ssize(lengths);
  const auto place = [&](Index axis) {
    return lengths.begin() + std::clamp<Index>(axis < 0 ? axis + rank : axis, 0, rank);
  };
  const auto first = place(node.integer("start", 0));
  return {vector_of(Integers(first, std::max(first, place(node.integer("end", rank)))))};
}

Tensors size(const Node& node) {
  return {Tensor::from<Index>({}, {node.input(0).shape().elements()})};
}

Tensors range(const Node& node) {
  const DType dtype = node.input(0).dtype();
  const auto bound = [&](std::size_t i) {
    const double value = node.input(i).item();
    if (dtype == DType::int64 && std::abs(value) >= 0x1p53) refuse("a Range beyond 2^53");
    return value;
  };
  return {arange(bound(0), bound(1), bound(2), dtype)};
}

/// Column minus row, for each element of the last two axes.
Tensor diagonals_of(const Tensor& x) {
  const Index last = rank_of(x) - 1;
  return positions(x.shape()[last]) - unsqueeze(positions(x.shape()[last - 1]), {1});
}

Tensors eye_like(const Node& node) {
  const Tensor x = node.input(0);
  require_rank("the input", x, 2, 2);
  const Tensor ones = equal(diagonals_of(x), Tensor::from<Index>({}, {node.integer("k", 0)}));
  return {cast(ones, node.has("dtype") ? dtype_of_code(node.integer("dtype")) : x.dtype())};
}

Tensors triangle(const Node& node) {
  const Tensor x = node.input(0);
  require_rank("the input", x, 2);
  const Tensor k = node.has_input(1) ? as_shape(node.input(1), {}) : Tensor::from<Index>({}, {0});
  const auto keeps = node.flag("upper", true) ? greater_equal : less_equal;
  return {where(keeps(diagonals_of(x), k), x, scalar_like(x, 0))};
}

constexpr auto table = std::to_array<Importer>({
    {"Constant", constant, 0, "value value_float value_floats value_int value_ints"},
    {"ConstantOfShape", constant_of_shape, 1, "value"},
    {"EyeLike", eye_like, 1, "dtype k"},
    {"Range", range, 3},
    {"Shape", shape, 1, "end start"},
    {"Size", size},
    {"Trilu", triangle, 2, "upper"},
});

}  // namespace

Importers constant_importers() {
  return table;
}

}  // namespace oprt::onnx
