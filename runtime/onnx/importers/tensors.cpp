// SPDX-License-Identifier: Apache-2.0
#include "onnx/importers/tensors.h"

#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {

Integers lengths_of(const Tensor& x) {
  return {x.shape().begin(), x.shape().end()};
}

Index rank_of(const Tensor& x) {
  return static_cast<Index>(x.shape().rank());
}

Index axis_of(const Tensor& x, Index axis) {
  return static_cast<Index>(ops::resolve_axis(x.shape(), axis));
}

Axes axes_between(Index first, Index end) {
  Axes axes;
  for (Index axis = first; axis < end; ++axis) axes.push_back(axis);
  return axes;
}

Tensor as_shape(const Tensor& x, const Integers& lengths) {
  return lengths_of(x) == lengths ? x : reshape(x, lengths);
}

Tensor as_matrix(const Tensor& x, Index axis) {
  const auto* const middle = x.shape().begin() + (axis == rank_of(x) ? axis : axis_of(x, axis));
  return as_shape(x, {Shape(std::span(x.shape().begin(), middle)).elements(),
                      Shape(std::span(middle, x.shape().end())).elements()});
}

Tensor aligned(const Tensor& x, const Tensor& target, Index axis) {
  const Index rank = rank_of(target) - axis_of(target, axis);
  if (rank_of(x) > rank) {
    throw Error(concat(x.shape(), " does not fit into ", target.shape(), " from axis ", axis));
  }
  Integers lengths = lengths_of(x);
  lengths.resize(rank, 1);
  return as_shape(x, lengths);
}

Tensor scalar_like(const Tensor& model, double value) {
  return Tensor::full({}, value, model.dtype());
}

Tensor positions(Index count) {
  return arange(0, static_cast<double>(count), 1, DType::int64);
}

void require_rank(std::string_view name, const Tensor& x, Index least, Index most) {
  if (rank_of(x) >= least && rank_of(x) <= most) return;
  throw Error(concat(name, " is ", x.shape(), ", but must have ", least,
                     least == most ? "" : concat(" to ", most), " axes"));
}

void require_count(std::string_view name, const Integers& values, std::size_t count) {
  if (values.size() == count) return;
  throw Error(concat(name, " is ", values, ", but must have ", count, " values"));
}

}  // namespace oprt::onnx
