// SPDX-License-Identifier: Apache-2.0
#include "onnx/importers/tensors.h"
#include "onnx/importers/window.h"
#include "onnx/types.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/product.h"
#include "oprt/ops/reduce.h"

// These give the results of integer arithmetic, not its speed: float64 holds every sum exactly.

namespace oprt::onnx {
namespace {

/// A scale or a zero point: one value, or one for each position on `axis` of `x`.
Tensor along(const Tensor& values, const Tensor& x, Index axis) {
  if (values.shape().elements() == 1) return as_shape(values, {});
  if (rank_of(values) != 1) refuse(concat("a scale or zero point of ", values.shape()));
  ops::require_shape("a scale or zero point", values.shape(), {x.shape()[axis_of(x, axis)]});
  return aligned(values, x, axis);
}

/// `x` minus its zero point, if that is defined, as `dtype`.
Tensor centred(const Tensor& x, const Tensor& zero, Index axis, DType dtype = DType::float64) {
  const Tensor wide = as_type(x, dtype);
  return zero.defined() ? wide - as_type(along(zero, x, axis), dtype) : wide;
}

/// Rounds, adds the zero point, and saturates to its type.
Tensor to_levels(const Tensor& steps, const Tensor& zero, Index axis) {
  return cast(round(steps) + cast(along(zero, steps, axis), steps.dtype()), zero.dtype());
}

Index quantized_axis(const Node& node) {
  if (node.integer("block_size", 0) != 0) refuse("block_size");
  return node.integer("axis", 1);
}

Tensors quantize(const Node& node) {
  const Tensor scale = node.floating_input(1);
  const Tensor x = as_type(node.input(0), scale.dtype());
  const Index axis = quantized_axis(node);
  const DType dtype =
      node.flag("output_dtype") ? dtype_of_code(node.integer("output_dtype")) : DType::uint8;
  const Tensor zero = node.has_input(2) ? node.input(2) : Tensor::full({}, 0, dtype);
  return {to_levels(x / along(scale, x, axis), zero, axis)};
}

Tensors dequantize(const Node& node) {
  const Tensor x = node.input(0);
  const Tensor scale = node.floating_input(1);
  const Index axis = quantized_axis(node);
  return {centred(x, node.optional_input(2), axis, scale.dtype()) * along(scale, x, axis)};
}

Tensors quantize_by_range(const Node& node) {
  const Tensor x = node.floating_input(0);
  const Tensor low = minimum(min(x), scalar_like(x, 0));
  const Tensor range = maximum(max(x), scalar_like(x, 0)) - low;
  const Tensor scale = where(range > 0, range / 255, scalar_like(x, 1));
  const Tensor zero = cast(round(-low / scale), DType::uint8);
  return {to_levels(x / scale, zero, 0), scale, zero};
}

Tensors integer_product(const Node& node) {
  return {cast(matmul(centred(node.input(0), node.optional_input(2), -2),
                      centred(node.input(1), node.optional_input(3), -1)),
               DType::int32)};
}

Tensors integer_convolution(const Node& node) {
  return {cast(convolve(node, centred(node.input(0), node.optional_input(2), 1),
                        centred(node.input(1), node.optional_input(3), 0), {}),
               DType::int32)};
}

/// The inputs of a QLinear operator are two tensors with a scale and a zero point each, and then
/// the scale and the zero point of the result.
Tensor requantized(const Node& node, const Tensor& sums, Index first_axis, Index second_axis) {
  const auto scale = [&](std::size_t i, Index axis) {
    return along(node.floating_input(i), sums, axis);
  };
  const Tensor factor = scale(1, first_axis) * scale(4, second_axis) / scale(6, first_axis);
  return to_levels(sums * cast(factor, sums.dtype()), node.input(7), first_axis);
}

Tensors linear_product(const Node& node) {
  const Tensor sums =
      matmul(centred(node.input(0), node.input(2), -2), centred(node.input(3), node.input(5), -1));
  return {requantized(node, sums, -2, -1)};
}

Tensors linear_convolution(const Node& node) {
  const Tensor bias = node.has_input(8) ? cast(node.input(8), DType::float64) : Tensor();
  const Tensor sums = convolve(node, centred(node.input(0), node.input(2), 1),
                               centred(node.input(3), node.input(5), 0), bias);
  return {requantized(node, sums, 1, 1)};
}

constexpr auto table = std::to_array<Importer>({
    {"ConvInteger", integer_convolution, 4, convolution_attributes},
    {"DequantizeLinear", dequantize, 3, "axis block_size"},
    {"DynamicQuantizeLinear", quantize_by_range},
    {"MatMulInteger", integer_product, 4},
    {"QLinearConv", linear_convolution, 9, convolution_attributes},
    {"QLinearMatMul", linear_product, 8},
    {"QuantizeLinear", quantize, 3, "axis block_size output_dtype saturate"},
});

}  // namespace

Importers quantized_importers() {
  return table;
}

}  // namespace oprt::onnx
