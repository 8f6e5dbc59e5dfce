// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/tensor.h"

// Indices may be of any type but boolean, and get no gradient. Unless an operator says otherwise, a
// negative index counts from the end, and one out of range is an Error at the read.

namespace oprt {

/// The slices of `x`, of any type, along `axis`, which the axes of `indices` replace.
Tensor take(const Tensor& x, const Tensor& indices, std::int64_t axis = 0);

/// One element of `x`, of any type, for each of `indices`, which has its rank and gives the
/// position on `axis`. On the other axes `indices` may be shorter than `x`.
Tensor take_along(const Tensor& x, const Tensor& indices, std::int64_t axis);

enum class ScatterKind { replace, add };

/// `x` with `updates`, shaped like `indices`, put where take_along would read. Of several that
/// replace one element, the last wins.
Tensor scatter_along(const Tensor& x, const Tensor& indices, const Tensor& updates,
                     std::int64_t axis, ScatterKind kind = ScatterKind::replace);

/// The rows of `weight` (words, features). Indices out of range, negative ones too, are clamped.
Tensor embedding(const Tensor& indices, const Tensor& weight);

/// A new last axis of length `classes`, with 1 at each index. One outside it, or negative, gives
/// only zeros.
Tensor one_hot(const Tensor& indices, std::int64_t classes, DType dtype = DType::float32);

}  // namespace oprt
