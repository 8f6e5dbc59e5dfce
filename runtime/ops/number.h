// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "oprt/tensor.h"

namespace oprt::ops {

/// `number`, rounded to a floating `dtype`. Throws Error if another `dtype` cannot hold it exactly.
double as_type(double number, DType dtype);

/// A scalar with the type of `model`. Throws as as_type() does.
Tensor number_like(const Tensor& model, double number);

void require_finite(std::string_view name, float value);
void require_fraction(std::string_view name, float value);

}  // namespace oprt::ops
