// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/arithmetic.h"

#include "dispatch/invoke.h"
#include "ops/binary.h"
#include "ops/number.h"
#include "ops/unary.h"

namespace oprt {
namespace {

using Function = ops::UnaryFunction::Kind;
using Operation = ops::Binary::Kind;
using Relation = ops::Compare::Kind;

Tensor apply(Operation kind, const Tensor& a, const Tensor& b) {
  return invoke<ops::Binary>({a, b}, kind);
}

Tensor apply(Relation kind, const Tensor& a, const Tensor& b) {
  return invoke<ops::Compare>({a, b}, kind);
}

}  // namespace

// clang-format off
Tensor add(const Tensor& a, const Tensor& b) { return apply(Operation::add, a, b); }
Tensor subtract(const Tensor& a, const Tensor& b) { return apply(Operation::subtract, a, b); }
Tensor multiply(const Tensor& a, const Tensor& b) { return apply(Operation::multiply, a, b); }
Tensor divide(const Tensor& a, const Tensor& b) { return apply(Operation::divide, a, b); }
Tensor power(const Tensor& a, const Tensor& b) { return apply(Operation::power, a, b); }
Tensor maximum(const Tensor& a, const Tensor& b) { return apply(Operation::maximum, a, b); }
Tensor minimum(const Tensor& a, const Tensor& b) { return apply(Operation::minimum, a, b); }
Tensor mod(const Tensor& a, const Tensor& b) { return apply(Operation::mod, a, b); }
Tensor fmod(const Tensor& a, const Tensor& b) { return apply(Operation::fmod, a, b); }

Tensor negative(const Tensor& x) { return ops::unary(x, {Function::negative}); }
Tensor abs(const Tensor& x) { return ops::unary(x, {Function::abs}); }
Tensor sign(const Tensor& x) { return ops::unary(x, {Function::sign}); }
Tensor square(const Tensor& x) { return ops::unary(x, {Function::square}); }
Tensor reciprocal(const Tensor& x) { return ops::unary(x, {Function::reciprocal}); }
Tensor sqrt(const Tensor& x) { return ops::unary(x, {Function::sqrt}); }
Tensor exp(const Tensor& x) { return ops::unary(x, {Function::exp}); }
Tensor log(const Tensor& x) { return ops::unary(x, {Function::log}); }
Tensor erf(const Tensor& x) { return ops::unary(x, {Function::erf}); }
Tensor floor(const Tensor& x) { return ops::unary(x, {Function::floor}); }
Tensor ceil(const Tensor& x) { return ops::unary(x, {Function::ceil}); }
Tensor round(const Tensor& x) { return ops::unary(x, {Function::round}); }
Tensor sin(const Tensor& x) { return ops::unary(x, {Function::sin}); }
Tensor cos(const Tensor& x) { return ops::unary(x, {Function::cos}); }
Tensor tan(const Tensor& x) { return ops::unary(x, {Function::tan}); }
Tensor asin(const Tensor& x) { return ops::unary(x, {Function::asin}); }
Tensor acos(const Tensor& x) { return ops::unary(x, {Function::acos}); }
Tensor atan(const Tensor& x) { return ops::unary(x, {Function::atan}); }
Tensor sinh(const Tensor& x) { return ops::unary(x, {Function::sinh}); }
Tensor cosh(const Tensor& x) { return ops::unary(x, {Function::cosh}); }
Tensor asinh(const Tensor& x) { return ops::unary(x, {Function::asinh}); }
Tensor acosh(const Tensor& x) { return ops::unary(x, {Function::acosh}); }
Tensor atanh(const Tensor& x) { return ops::unary(x, {Function::atanh}); }
// clang-format on

Tensor equal(const Tensor& a, const Tensor& b) {
  return apply(Relation::equal, a, b);
}

Tensor not_equal(const Tensor& a, const Tensor& b) {
  return apply(Relation::not_equal, a, b);
}

Tensor less(const Tensor& a, const Tensor& b) {
  return apply(Relation::less, a, b);
}

Tensor less_equal(const Tensor& a, const Tensor& b) {
  return apply(Relation::less_equal, a, b);
}

Tensor greater(const Tensor& a, const Tensor& b) {
  return apply(Relation::greater, a, b);
}

Tensor greater_equal(const Tensor& a, const Tensor& b) {
  return apply(Relation::greater_equal, a, b);
}

Tensor logical_and(const Tensor& a, const Tensor& b) {
  return apply(Relation::logical_and, a, b);
}

Tensor logical_or(const Tensor& a, const Tensor& b) {
  return apply(Relation::logical_or, a, b);
}

Tensor logical_xor(const Tensor& a, const Tensor& b) {
  return apply(Relation::logical_xor, a, b);
}

Tensor logical_not(const Tensor& x) {
  return compose("logical_not", {x},
                 [&] { return logical_xor(x, Tensor::full({}, 1, DType::boolean)); });
}

Tensor clip(const Tensor& x, double low, double high) {
  // Rounded, so that a value that was clipped counts as lying on the bound.
  const auto bound = [&](double number) {
    return x.defined() && is_floating(x.dtype()) ? ops::as_type(number, x.dtype()) : number;
  };
  return ops::unary(x, {Function::clip, bound(low), bound(high)});
}

}  // namespace oprt
