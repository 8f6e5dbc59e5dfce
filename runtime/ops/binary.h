// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/host_run.h"
#include "dispatch/operator.h"
#include "ops/rounding.h"
#include "ops/strides.h"
#include "ops/wrapping.h"

namespace oprt::ops {

/// From positions in the output of `call` to those in an input that broadcasts to it.
inline Strides input_strides(const Call& call, std::size_t input) {
  return broadcast_strides(call.input_shape(input), call.output_shape());
}

/// Arithmetic on two inputs that broadcast together.
class Binary final : public Operator {
 public:
  enum class Kind { add, subtract, multiply, divide, power, maximum, minimum, mod, fmod };

  explicit Binary(Kind kind);

  Kind kind() const { return kind_; }

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;
  Tensors backward(const Backward& pass) const override;

  template <class Run>
  void compute(Run& run) const {
    const Kind kind = kind_;
    const Writer y = run.output();
    if (!is_floating(y.dtype)) return compute_integers(run, y);
    if (y.dtype == DType::float32 && y.tolerances == nullptr) {
      if (kind == Kind::add) return compute_floats<Kind::add>(run, y);
      if (kind == Kind::subtract) return compute_floats<Kind::subtract>(run, y);
      if (kind == Kind::multiply) return compute_floats<Kind::multiply>(run, y);
      if (kind == Kind::divide) return compute_floats<Kind::divide>(run, y);
    }
    const Reader a = run.input(0);
    const Reader b = run.input(1);
    const Strides in_a = input_strides(run.call(), 0);
    const Strides in_b = input_strides(run.call(), 1);
    run.for_each(run.call().output_shape().elements(), 10, [=] OPRT_PORTABLE(Index i) {
      const double result = of_reals(kind, a[in_a(i)], b[in_b(i)]);
      y.set(i, result, y.tolerances ? tolerance(kind, result) : 0);
    });
  }

  /// For the kinds that training spends its time in: no choice of kind or type in the loop.
  template <Kind kind, class Run>
  void compute_floats(Run& run, const Writer& output) const {
    const Index count = run.call().output_shape().elements();
    const auto* const a = static_cast<const float*>(run.input(0).data);
    const auto* const b = static_cast<const float*>(run.input(1).data);
    auto* const y = static_cast<float*>(output.data);
    const Strides in_a = input_strides(run.call(), 0);
    const Strides in_b = input_strides(run.call(), 1);
    if (in_a.is_identity() && in_b.is_identity()) {
      run.for_each(count, 1, [=] OPRT_PORTABLE(Index i) {
        y[i] = static_cast<float>(of_reals(kind, a[i], b[i]));
      });
      return;
    }
    run.for_each(count, 8, [=] OPRT_PORTABLE(Index i) {
      y[i] = static_cast<float>(of_reals(kind, a[in_a(i)], b[in_b(i)]));
    });
  }

  template <class Run>
  void compute_integers(Run& run, const Writer& output) const {
    const Kind kind = kind_;
    const bool divides = kind == Kind::divide || kind == Kind::mod || kind == Kind::fmod;
    const Reader a = run.input(0);
    const Reader b = run.input(1);
    const Writer y = output;
    const Strides in_a = input_strides(run.call(), 0);
    const Strides in_b = input_strides(run.call(), 1);
    const Alarm alarm = run.alarm();
    run.for_each(run.call().output_shape().elements(), 10, [=] OPRT_PORTABLE(Index i) {
      const std::int64_t left = a.integer(in_a(i));
      const std::int64_t right = b.integer(in_b(i));
      if ((divides && right == 0) || (kind == Kind::power && left == 0 && right < 0)) {
        alarm.raise(0);
      } else {
        y.set_integer(i, of_integers(kind, left, right));
      }
    });
    if (run.raised()) throw_division_by_zero();
  }

  /// NaN on either side of `maximum` or `minimum` gives NaN.
  [[gnu::always_inline]] OPRT_PORTABLE static double of_reals(Kind kind, double a, double b) {
    // clang-format off
    switch (kind) {
      case Kind::add: return a + b;
      case Kind::subtract: return a - b;
      case Kind::multiply: return a * b;
      case Kind::divide: return a / b;
      case Kind::power: return std::pow(a, b);
      case Kind::maximum: return a >= b || std::isnan(a) ? a : b;
      case Kind::minimum: return a <= b || std::isnan(a) ? a : b;
      case Kind::mod: return with_sign_of(b, std::fmod(a, b));
      case Kind::fmod: return std::fmod(a, b);
    }
    // clang-format on
    return 0;
  }

  OPRT_PORTABLE static std::int64_t of_integers(Kind kind, std::int64_t a, std::int64_t b) {
    // clang-format off
    switch (kind) {
      case Kind::add: return wrapping::add(a, b);
      case Kind::subtract: return wrapping::add(a, wrapping::negative(b));
      case Kind::multiply: return wrapping::multiply(a, b);
      case Kind::divide: return wrapping::divide(a, b);
      case Kind::power: return wrapping::power(a, b);
      case Kind::maximum: return a >= b ? a : b;
      case Kind::minimum: return a <= b ? a : b;
      case Kind::mod: return with_sign_of(b, wrapping::remainder(a, b));
      case Kind::fmod: return wrapping::remainder(a, b);
    }
    // clang-format on
    return 0;
  }

  /// Only these two kinds are not correctly rounded in every float32 kernel.
  OPRT_PORTABLE static double tolerance(Kind kind, double result) {
    const double roundoff = unit_roundoff * std::fabs(result);
    if (kind == Kind::divide) return 4 * roundoff;  // It may multiply by a reciprocal.
    if (kind != Kind::power || result == 0) return 0;
    return (64 + 4 * std::fabs(std::log(std::fabs(result)))) * roundoff;  // exp(b * log(a))
  }

 private:
  template <class Number>
  OPRT_PORTABLE static Number with_sign_of(Number divisor, Number remainder) {
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
  }

  [[noreturn]] static void throw_division_by_zero();

  Kind kind_;
};

/// A test on two inputs that broadcast together. It gives boolean.
class Compare final : public Operator {
 public:
  // clang-format off
  enum class Kind {
    equal, not_equal, less, less_equal, greater, greater_equal,
    logical_and, logical_or, logical_xor,
  };
  // clang-format on

  explicit Compare(Kind kind);

  Types infer(const Types& inputs) const override;
  void reference(const Call& call) const override;

  template <class Run>
  void compute(Run& run) const {
    const Kind kind = kind_;
    const Reader a = run.input(0);
    const Reader b = run.input(1);
    auto* const y = static_cast<std::uint8_t*>(run.output().data);
    const Strides in_a = input_strides(run.call(), 0);
    const Strides in_b = input_strides(run.call(), 1);
    run.for_each(run.call().output_shape().elements(), 8, [=] OPRT_PORTABLE(Index i) {
      const Index j = in_a(i);
      const Index k = in_b(i);
      y[i] = static_cast<std::uint8_t>(a.dtype == DType::int64
                                           ? holds(kind, a.integer(j), b.integer(k))
                                           : holds(kind, a[j], b[k]));
    });
  }

 private:
  template <class Number>
  OPRT_PORTABLE static bool holds(Kind kind, Number a, Number b) {
    // clang-format off
    switch (kind) {
      case Kind::equal: return a == b;
      case Kind::not_equal: case Kind::logical_xor: return a != b;
      case Kind::less: return a < b;
      case Kind::less_equal: return a <= b;
      case Kind::greater: return a > b;
      case Kind::greater_equal: return a >= b;
      case Kind::logical_and: return a != 0 && b != 0;
      case Kind::logical_or: return a != 0 || b != 0;
    }
    // clang-format on
    return false;
  }

  Kind kind_;
};

}  // namespace oprt::ops
