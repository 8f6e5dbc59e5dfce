// SPDX-License-Identifier: Apache-2.0
#include <cmath>
#include <type_traits>

#include "autograd/recording.h"
#include "dispatch/invoke.h"
#include "oprt/ops/arithmetic.h"
#include "ops/number.h"
#include "ops/unary.h"

namespace oprt {
namespace {

using Operation = Tensor (*)(const Tensor&, const Tensor&);

/// Adding it changes nothing, whereas 0 would change -0.
constexpr double no_offset = -0.0;

Tensor with_number(std::string_view name, Operation operation, const Tensor& a, double b) {
  return compose(name, {a}, [&] { return operation(a, ops::number_like(a, b)); });
}

bool holds_reals(const Tensor& x) {
  return x.defined() && is_floating(x.dtype());
}

Tensor linear(std::string_view name, const Tensor& x, double factor, double offset) {
  return compose(name, {x},
                 [&] { return ops::unary(x, {ops::UnaryFunction::Kind::linear, factor, offset}); });
}

/// Refuses before it computes, or a Tape would record its arithmetic, and name that as the culprit.
template <class Operand>
Tensor& update(std::string_view symbol, Tensor& target, Tensor (*operation)(const Tensor&, Operand),
               std::type_identity_t<Operand> operand) {
  if (target.defined()) require_writable(symbol, *TensorData::of(target));
  if constexpr (!std::is_same_v<Operand, double>) {
    if (operand.defined()) require_constant(symbol, *TensorData::of(operand));
  }
  write_in_place(symbol, target, operation(target, operand));
  return target;
}

}  // namespace

// clang-format off
Tensor operator-(const Tensor& x) { return negative(x); }
Tensor operator+(const Tensor& a, const Tensor& b) { return add(a, b); }
Tensor operator-(const Tensor& a, const Tensor& b) { return subtract(a, b); }
Tensor operator*(const Tensor& a, const Tensor& b) { return multiply(a, b); }
Tensor operator/(const Tensor& a, const Tensor& b) { return divide(a, b); }
Tensor operator+(double a, const Tensor& b) { return b + a; }
Tensor operator*(double a, const Tensor& b) { return b * a; }
// clang-format on

Tensor operator+(const Tensor& a, double b) {
  if (!holds_reals(a)) return with_number("add", add, a, b);
  return linear("add", a, 1, ops::as_type(b, a.dtype()));
}

Tensor operator-(const Tensor& a, double b) {
  if (!holds_reals(a)) return with_number("subtract", subtract, a, b);
  return linear("subtract", a, 1, -ops::as_type(b, a.dtype()));
}

Tensor operator*(const Tensor& a, double b) {
  if (!holds_reals(a)) return with_number("multiply", multiply, a, b);
  return linear("multiply", a, ops::as_type(b, a.dtype()), no_offset);
}

Tensor operator/(const Tensor& a, double b) {
  // A reciprocal in double has digits to spare for float32. Kernels round it to float32.
  if (a.defined() && a.dtype() == DType::float32) {
    const double factor = 1 / ops::as_type(b, a.dtype());
    if (std::isnormal(static_cast<float>(factor))) return linear("divide", a, factor, no_offset);
  }
  return with_number("divide", divide, a, b);
}

Tensor operator-(double a, const Tensor& b) {
  if (holds_reals(b)) return linear("subtract", b, -1, ops::as_type(a, b.dtype()));
  return compose("subtract", {b}, [&] { return ops::number_like(b, a) - b; });
}

Tensor operator/(double a, const Tensor& b) {
  return compose("divide", {b}, [&] { return ops::number_like(b, a) / b; });
}

Tensor operator<(const Tensor& a, double b) {
  return with_number("less", less, a, b);
}

Tensor operator<=(const Tensor& a, double b) {
  return with_number("less_equal", less_equal, a, b);
}

Tensor operator>(const Tensor& a, double b) {
  return with_number("greater", greater, a, b);
}

Tensor operator>=(const Tensor& a, double b) {
  return with_number("greater_equal", greater_equal, a, b);
}

// clang-format off
Tensor& operator+=(Tensor& a, const Tensor& b) { return update("+=", a, add, b); }
Tensor& operator-=(Tensor& a, const Tensor& b) { return update("-=", a, subtract, b); }
Tensor& operator*=(Tensor& a, const Tensor& b) { return update("*=", a, multiply, b); }
Tensor& operator/=(Tensor& a, const Tensor& b) { return update("/=", a, divide, b); }
Tensor& operator+=(Tensor& a, double b) { return update<double>("+=", a, operator+, b); }
Tensor& operator-=(Tensor& a, double b) { return update<double>("-=", a, operator-, b); }
Tensor& operator*=(Tensor& a, double b) { return update<double>("*=", a, operator*, b); }
Tensor& operator/=(Tensor& a, double b) { return update<double>("/=", a, operator/, b); }
// clang-format on

}  // namespace oprt
