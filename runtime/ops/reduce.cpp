// SPDX-License-Identifier: Apache-2.0
#include "ops/reduce.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/arithmetic.h"
#include "ops/checks.h"
#include "ops/strided_copy.h"

namespace oprt::ops {
namespace {

constexpr std::array reduction_names{"sum", "product", "max", "min", "mean", "log_sum_exp"};

}  // namespace

AxisSet ReduceAttributes::axes(const Shape& input) const {
  if (options_.axes.empty()) return {(1U << input.rank()) - 1};
  return resolve_axes(input.rank(), options_.axes);
}

Shape ReduceAttributes::kept_shape(const Shape& input) const {
  const AxisSet reduced = axes(input);
  std::vector<Index> lengths(input.rank());
  for (std::size_t axis = 0; axis < input.rank(); ++axis) {
    lengths[axis] = reduced[axis] ? 1 : input[axis];
  }
  return Shape(lengths);
}

ReduceGeometry ReduceAttributes::geometry(const Shape& input) const {
  const AxisSet reduced = axes(input);
  const auto steps = row_major_steps(input);
  ReduceGeometry g;
  for (std::size_t axis = 0; axis < input.rank(); ++axis) {
    (reduced[axis] ? g.reduced : g.kept).push(input[axis], steps[axis]);
  }
  return g;
}

std::string ReduceAttributes::attributes() const {
  return concat("axes=", options_.axes, ", keep=", options_.keep);
}

Reduce::Reduce(ReduceKind kind, const ReduceOptions& options)
    : ReduceAttributes(reduction_names.at(static_cast<std::size_t>(kind)), kind, options) {}

Types Reduce::infer(const Types& inputs) const {
  const auto& [shape, dtype] = inputs[0];
  require_numeric("the input", dtype);
  if (kind() == ReduceKind::mean || kind() == ReduceKind::log_sum_exp) require_floating(inputs);
  const bool picks = kind() == ReduceKind::max || kind() == ReduceKind::min;
  if (picks && geometry(shape).reduced.count() == 0) {
    throw Error("an empty axis has no value to pick");
  }
  return {{options().keep ? kept_shape(shape) : without_axes(shape, axes(shape)), dtype}};
}

void Reduce::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Reduce::backward(const Backward& pass) const {
  if (kind() != ReduceKind::sum && kind() != ReduceKind::mean) {
    return {invoke<ReduceBackward>({pass.x(), pass.y(), pass.dy()}, kind(), options())};
  }
  const Shape& shape = pass.x().shape();
  if (shape.elements() == 0) return {};
  const auto terms = static_cast<double>(geometry(shape).reduced.count());
  Tensor share = pass.dy();
  if (kind() == ReduceKind::mean) {
    // float16 cannot hold a large count.
    const bool is_narrow = share.dtype() == DType::float16;
    share = is_narrow ? cast(cast(share, DType::float32) / terms, DType::float16) : share / terms;
  }
  return {strided_copy(share, shape, broadcast_strides(kept_shape(shape), shape))};
}

Types ReduceBackward::infer(const Types& inputs) const {
  return {inputs[0]};
}

void ReduceBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

namespace oprt {

Tensor sum(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::sum, options);
}

Tensor product(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::product, options);
}

Tensor max(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::max, options);
}

Tensor min(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::min, options);
}

Tensor mean(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::mean, options);
}

Tensor log_sum_exp(const Tensor& x, const ReduceOptions& options) {
  return invoke<ops::Reduce>({x}, ops::ReduceKind::log_sum_exp, options);
}

}  // namespace oprt
