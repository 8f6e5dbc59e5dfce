// SPDX-License-Identifier: Apache-2.0
#include "ops/matmul.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/broadcast.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Shape stack_of(const Factor& factor) {
  return Shape(std::span(factor.shape.begin(), factor.shape.end() - 2));
}

Index rows_of(const Factor& factor) {
  return factor.shape[factor.shape.rank() - (factor.transpose ? 1 : 2)];
}

Index columns_of(const Factor& factor) {
  return factor.shape[factor.shape.rank() - (factor.transpose ? 2 : 1)];
}

Factor transposed(const Factor& factor) {
  return {factor.shape, !factor.transpose};
}

/// The product of `left` and `right` as the gradient of `x`, summed where that was broadcast.
Tensor gradient_of(const Tensor& x, const Factor& factor, std::pair<Tensor, Factor> left,
                   std::pair<Tensor, Factor> right) {
  if (factor.transpose) {
    std::swap(left, right);
    left.second = transposed(left.second);
    right.second = transposed(right.second);
  }
  const Tensors inputs{left.first, right.first};
  if (Matmul(left.second, right.second, {}).product_shape().elements() == x.shape().elements()) {
    return invoke<Matmul>(inputs, left.second, right.second, x.shape());
  }
  const Tensor all = invoke<Matmul>(inputs, left.second, right.second, std::nullopt);
  return reshape_like(sum_to(all, factor.shape), x);
}

Tensor multiply_matrices(const Tensor& a, const Tensor& b, const MatmulOptions& options) {
  if (a.shape().rank() == 0 || b.shape().rank() == 0) {
    throw Error("each factor must have at least one axis");
  }
  const bool a_is_row = a.shape().rank() == 1;
  const bool b_is_column = b.shape().rank() == 1;
  const Factor left = a_is_row ? Factor{{1, a.shape()[0]}} : Factor{a.shape(), options.transpose_a};
  const Factor right =
      b_is_column ? Factor{{b.shape()[0], 1}} : Factor{b.shape(), options.transpose_b};
  const Shape whole = Matmul(left, right, {}).product_shape();
  std::vector<Index> lengths(whole.begin(), whole.end() - 2);
  if (!a_is_row) lengths.push_back(rows_of(left));
  if (!b_is_column) lengths.push_back(columns_of(right));
  return invoke<Matmul>({a, b}, left, right, Shape(lengths));
}

}  // namespace

Shape Matmul::product_shape() const {
  if (columns_of(a_) != rows_of(b_)) {
    throw Error(concat("the first factor has ", columns_of(a_), " columns, but the second has ",
                       rows_of(b_), " rows"));
  }
  const Shape stack = broadcast_shapes(stack_of(a_), stack_of(b_));
  std::vector<Index> lengths(stack.begin(), stack.end());
  lengths.insert(lengths.end(), {rows_of(a_), columns_of(b_)});
  return Shape(lengths);
}

MatmulGeometry Matmul::geometry(const Call& /*call*/) const {
  const Shape stack = broadcast_shapes(stack_of(a_), stack_of(b_));
  return {{stack.elements(), rows_of(a_), columns_of(b_), columns_of(a_)},
          a_.transpose,
          b_.transpose,
          broadcast_strides(stack_of(a_), stack),
          broadcast_strides(stack_of(b_), stack)};
}

std::string Matmul::attributes() const {
  return concat("transpose_a=", a_.transpose, " transpose_b=", b_.transpose);
}

Types Matmul::infer(const Types& inputs) const {
  return {{result_.value_or(product_shape()), require_floating(inputs)}};
}

void Matmul::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Matmul::backward(const Backward& pass) const {
  const Tensor& first = pass.inputs[0];
  const Tensor& second = pass.inputs[1];
  const std::pair dy{pass.dy(), Factor{product_shape()}};
  Tensors result(2);
  if (pass.wants(0)) result[0] = gradient_of(first, a_, dy, {second, transposed(b_)});
  if (pass.wants(1)) result[1] = gradient_of(second, b_, {first, transposed(a_)}, dy);
  return result;
}

}  // namespace oprt::ops

oprt::Tensor oprt::matmul(const Tensor& a, const Tensor& b, const MatmulOptions& options) {
  return compose("matmul", {a, b}, [&] { return ops::multiply_matrices(a, b, options); });
}
