// SPDX-License-Identifier: Apache-2.0
#include "ops/number.h"

#include "core/elements.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

double as_type(double number, DType dtype) {
  alignas(double) std::array<std::byte, sizeof(double)> element{};
  Writer{element.data(), dtype}.set(0, number);
  const double held = Reader{element.data(), dtype}[0];
  if (!is_floating(dtype) && held != number) throw Error(concat(dtype, " cannot hold ", number));
  return held;
}

Tensor number_like(const Tensor& model, double number) {
  return Tensor::full({}, as_type(number, model.dtype()), model.dtype());
}

void require_finite(std::string_view name, float value) {
  if (!std::isfinite(value)) throw Error(concat(name, " is ", value, ", but must be finite"));
}

void require_fraction(std::string_view name, float value) {
  if (value >= 0 && value <= 1) return;
  throw Error(concat(name, " is ", value, ", but must be from 0 to 1"));
}

}  // namespace oprt::ops
