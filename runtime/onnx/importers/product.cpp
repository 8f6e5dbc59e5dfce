// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/product.h"

#include "onnx/importers/tensors.h"
#include "oprt/ops/arithmetic.h"

namespace oprt::onnx {
namespace {

Tensors matrix_product(const Node& node) {
  return {matmul(node.floating_input(0), node.input(1))};
}

Tensors general_product(const Node& node) {
  const Tensor a = node.floating_input(0);
  const Tensor b = node.input(1);
  require_rank("A", a, 2, 2);
  require_rank("B", b, 2, 2);
  const float alpha = node.number("alpha", 1);
  const float beta = node.number("beta", 1);
  const Tensor c = node.has_input(2) && beta != 0 ? scaled(node.input(2), beta) : Tensor();
  const MatmulOptions options{.transpose_a = node.flag("transA"),
                              .transpose_b = node.flag("transB")};

  // As a layer it can be fused and quantized.
  const bool is_layer = !options.transpose_a && options.transpose_b && alpha == 1;
  if (is_layer && (!c.defined() || c.shape() == Shape{b.shape()[0]}))
    return {fully_connected(a, b, c)};

  const Tensor y = scaled(matmul(a, b, options), alpha);
  if (!c.defined()) return {y};
  if (ops::broadcast_shapes(y.shape(), c.shape()) != y.shape()) {
    throw Error(concat("C is ", c.shape(), ", which does not broadcast to ", y.shape()));
  }
  return {y + c};
}

constexpr auto table = std::to_array<Importer>({
    {"Gemm", general_product, 3, "alpha beta broadcast transA transB"},
    {"MatMul", matrix_product, 2},
});

}  // namespace

Importers product_importers() {
  return table;
}

}  // namespace oprt::onnx
