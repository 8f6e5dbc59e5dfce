// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "onnx/importer.h"
#include "ops/checks.h"
#include "ops/shortcuts.h"

// Small things that several families do with tensors.

namespace oprt::onnx {

using ops::as_type;
using ops::scaled;

Integers lengths_of(const Tensor& x);
Index rank_of(const Tensor& x);

/// The position of an axis of `x`, which counts from the end if it is negative.
Index axis_of(const Tensor& x, Index axis);

/// The axes from `first` up to but not including `end`.
Axes axes_between(Index first, Index end);

/// `x` itself if it has that shape already.
Tensor as_shape(const Tensor& x, const Integers& lengths);

/// The axes before `axis` become the rows. `axis` may be the rank.
Tensor as_matrix(const Tensor& x, Index axis);

/// `x` with axes of length 1 after its own, so that it broadcasts from `axis` of `target` on.
Tensor aligned(const Tensor& x, const Tensor& target, Index axis);

/// A scalar of the type of `model`.
Tensor scalar_like(const Tensor& model, double value);

/// The int64 vector 0, 1, ..., count - 1.
Tensor positions(Index count);

/// Throws Error unless `x` has `least` to `most` axes.
void require_rank(std::string_view name, const Tensor& x, Index least,
                  Index most = Shape::max_rank);

/// Throws Error unless `values` has `count` of them.
void require_count(std::string_view name, const Integers& values, std::size_t count);

template <Tensor (*function)(const Tensor&)>
Tensors unary(const Node& node) {
  return {function(node.input(0))};
}

}  // namespace oprt::onnx
