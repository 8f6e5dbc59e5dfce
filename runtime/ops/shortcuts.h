// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

// Operators that give `x` itself where they have nothing to do.
namespace oprt::ops {

inline Tensor as_type(const Tensor& x, DType dtype) {
  return x.dtype() == dtype ? x : cast(x, dtype);
}

inline Tensor scaled(const Tensor& x, double factor) {
  return factor == 1 ? x : x * factor;
}

}  // namespace oprt::ops
