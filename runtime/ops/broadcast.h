// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "oprt/tensor.h"

namespace oprt::ops {

/// The gradient of a broadcast: sums `x` down to `shape`, which must broadcast to that of `x`.
/// Gives `x` itself if it has that shape.
Tensor sum_to(const Tensor& x, const Shape& shape);

/// Throws Error unless `from` broadcasts to `to`.
void require_broadcasts_to(std::string_view name, const Shape& from, const Shape& to);

}  // namespace oprt::ops
