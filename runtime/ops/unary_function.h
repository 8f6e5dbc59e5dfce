// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>
#include <numbers>
#include <string>
#include <string_view>

#include "core/portable.h"
#include "ops/rounding.h"

namespace oprt::ops {

/// A function at one argument. The errors are those of a correct float32 kernel, in roundoffs.
struct Point {
  double value;
  double slope;
  double value_error = 0;
  double slope_error = 0;
};

namespace scalar {

OPRT_PORTABLE inline double pick(bool condition, double a, double b) {
  return condition ? a : b;
}

/// NaN stays NaN. Where `low` is above `high`, gives `high`.
OPRT_PORTABLE inline double clip(double x, double low, double high) {
  const double raised = pick(x < low, low, x);
  return pick(raised > high, high, raised);
}

/// 1 strictly between the bounds, else 0.
OPRT_PORTABLE inline double inside(double x, double low, double high) {
  return pick(x > low, 1, 0) * pick(x < high, 1, 0);
}

OPRT_PORTABLE inline double sign(double x) {
  return pick(x > 0, 1, pick(x < 0, -1, x));
}

OPRT_PORTABLE inline double sigmoid(double x) {
  return 1 / (1 + std::exp(-x));
}

OPRT_PORTABLE inline double softplus(double x) {
  return pick(x > 0, x, 0) + std::log1p(std::exp(-std::fabs(x)));
}

/// The result of a few float32 operations, in which terms as large as `cancelling` may cancel.
OPRT_PORTABLE inline Point rounded(double value, double slope, double cancelling = 0) {
  return {value, slope, 4 * (std::fabs(value) + std::fabs(cancelling)), 4 * std::fabs(slope)};
}

/// The result of a polynomial kernel. Reducing `x` to the polynomial's range moves it a little, and
/// slopes such as 1 - y * y cancel.
OPRT_PORTABLE inline Point approximated(double x, double value, double slope,
                                        double cancelling = 0) {
  return {value, slope, 64 * (std::fabs(value) + std::fabs(cancelling)) + 4 * std::fabs(x * slope),
          (64 + 4 * std::fabs(x)) * (std::fabs(slope) + 1 + std::fabs(cancelling))};
}

OPRT_PORTABLE inline Point elu(double x, double alpha, double scale) {
  if (x > 0) return rounded(scale * x, scale);
  return approximated(x, scale * alpha * std::expm1(x), scale * alpha * std::exp(x), scale * alpha);
}

OPRT_PORTABLE inline Point gelu(double x) {
  constexpr double peak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  const double below = std::erfc(-x / std::numbers::sqrt2) / 2;
  return approximated(x, x * below, below + x * peak * std::exp(-x * x / 2), x);
}

OPRT_PORTABLE inline Point hard_swish(double x) {
  const double gate = clip(x / 6 + 0.5, 0, 1);
  return {x * gate, gate + inside(x, -3, 3) * x / 6, 8 * std::fabs(x), 8};
}

}  // namespace scalar

/// A function of one element, with its parameters. A new one needs a Kind, a case in at() and in
/// name(), and its public function.
struct UnaryFunction {
  // clang-format off
  enum class Kind {
    identity, negative, abs, sign, square, relu,
    clip,          ///< To the range from alpha to beta. The slope at either end is 0.
    linear,        ///< alpha * x + beta
    leaky_relu,    ///< alpha * x where x is not positive.
    elu,           ///< alpha * (exp(x) - 1) where x is not positive.
    hard_sigmoid,  ///< alpha * x + beta, clipped to [0, 1].
    sigmoid, tanh, softplus, softsign, selu, gelu, silu, hard_swish,
    reciprocal, sqrt, exp, log, erf, floor, ceil, round,
    sin, cos, tan, asin, acos, atan, sinh, cosh, asinh, acosh, atanh,
  };
  // clang-format on

  Kind kind = Kind::identity;
  double alpha = 0;
  double beta = 0;

  /// String literals, such as "relu" and "relu_backward".
  std::string_view name(bool backward = false) const;

  /// The parameters that this kind has, such as "slope=0.1".
  std::string attributes() const;

  OPRT_PORTABLE double value(double x) const { return at(x).value; }
  OPRT_PORTABLE double derivative(double x) const { return at(x).slope; }

  /// How far a correct float32 kernel may be from value(x), if its own x is within `x_tolerance`.
  OPRT_PORTABLE double tolerance(double x, double x_tolerance = 0) const {
    const Point point = at(x);
    const double own = unit_roundoff * point.value_error;
    if (x_tolerance == 0) return own;
    return own + std::fmax(std::fabs(value(x - x_tolerance) - point.value),
                           std::fabs(value(x + x_tolerance) - point.value));
  }

  OPRT_PORTABLE double derivative_tolerance(double x) const {
    return unit_roundoff * at(x).slope_error;
  }

  /// Inlined, so that a caller pays only for the members it reads, and a constant kind for no jump.
  [[gnu::always_inline]] OPRT_PORTABLE Point at(double x) const {
    using scalar::approximated, scalar::inside, scalar::pick, scalar::rounded;
    // clang-format off
    switch (kind) {
      case Kind::identity: break;
      case Kind::negative: return {-x, -1};
      case Kind::abs: return {std::fabs(x), scalar::sign(x)};
      case Kind::sign: return {scalar::sign(x), 0};
      case Kind::square: return rounded(x * x, 2 * x);
      case Kind::relu: return {pick(x < 0, 0, x), static_cast<double>(x > 0)};
      case Kind::clip: return {scalar::clip(x, alpha, beta), inside(x, alpha, beta)};
      case Kind::linear: return rounded(alpha * x + beta, alpha, beta);
      case Kind::leaky_relu: return rounded(x * pick(x > 0, 1, alpha), pick(x > 0, 1, alpha));
      case Kind::elu: return scalar::elu(x, alpha, 1);
      case Kind::hard_sigmoid: {
        const double line = alpha * x + beta;
        return rounded(scalar::clip(line, 0, 1), alpha * inside(line, 0, 1), beta);
      }
      case Kind::sigmoid: {
        const double y = scalar::sigmoid(x);
        return approximated(x, y, y * (1 - y));
      }
      case Kind::tanh: {
        const double y = std::tanh(x);
        return approximated(x, y, 1 - y * y);
      }
      case Kind::softplus: return approximated(x, scalar::softplus(x), scalar::sigmoid(x), 1);
      case Kind::softsign: {
        const double divisor = 1 + std::fabs(x);
        return rounded(x / divisor, 1 / (divisor * divisor));
      }
      case Kind::selu: return scalar::elu(x, 1.6732632423543772, 1.0507009873554805);
      case Kind::gelu: return scalar::gelu(x);
      case Kind::silu: {
        const double gate = scalar::sigmoid(x);
        return approximated(x, x * gate, gate * (1 + x * (1 - gate)));
      }
      case Kind::hard_swish: return scalar::hard_swish(x);
      case Kind::reciprocal: return rounded(1 / x, -1 / (x * x));
      case Kind::sqrt: return rounded(std::sqrt(x), 0.5 / std::sqrt(x));
      case Kind::exp: return approximated(x, std::exp(x), std::exp(x));
      case Kind::log: return approximated(x, std::log(x), 1 / x);
      case Kind::erf:
        return approximated(x, std::erf(x), 2 * std::numbers::inv_sqrtpi * std::exp(-x * x), 1);
      case Kind::floor: return {std::floor(x), 0};
      case Kind::ceil: return {std::ceil(x), 0};
      case Kind::round: return {std::nearbyint(x), 0};
      case Kind::sin: return approximated(x, std::sin(x), std::cos(x));
      case Kind::cos: return approximated(x, std::cos(x), -std::sin(x));
      case Kind::tan: return approximated(x, std::tan(x), 1 + std::tan(x) * std::tan(x));
      case Kind::asin: return approximated(x, std::asin(x), 1 / std::sqrt(1 - x * x));
      case Kind::acos: return approximated(x, std::acos(x), -1 / std::sqrt(1 - x * x));
      case Kind::atan: return approximated(x, std::atan(x), 1 / (1 + x * x));
      case Kind::sinh: return approximated(x, std::sinh(x), std::cosh(x));
      case Kind::cosh: return approximated(x, std::cosh(x), std::sinh(x));
      case Kind::asinh: return approximated(x, std::asinh(x), 1 / std::sqrt(x * x + 1));
      case Kind::acosh: return approximated(x, std::acosh(x), 1 / std::sqrt(x * x - 1));
      case Kind::atanh: return approximated(x, std::atanh(x), 1 / (1 - x * x));
    }
    // clang-format on
    return {x, 1};
  }
};

}  // namespace oprt::ops
