// SPDX-License-Identifier: Apache-2.0
#include "ops/unary_function.h"

#include "core/text.h"

namespace oprt::ops {

std::string_view UnaryFunction::name(bool backward) const {
  const auto either = [backward](const char* forward_name, const char* backward_name) {
    return backward ? backward_name : forward_name;
  };
#define NAMED(function) \
  case Kind::function:  \
    return either(#function, #function "_backward")
  // clang-format off
  switch (kind) {
    NAMED(identity); NAMED(negative); NAMED(abs); NAMED(sign); NAMED(square); NAMED(relu);
    NAMED(clip); NAMED(linear); NAMED(leaky_relu); NAMED(elu); NAMED(hard_sigmoid);
    NAMED(sigmoid); NAMED(tanh); NAMED(softplus); NAMED(softsign); NAMED(selu); NAMED(gelu);
    NAMED(silu); NAMED(hard_swish); NAMED(reciprocal); NAMED(sqrt); NAMED(exp); NAMED(log);
    NAMED(erf); NAMED(floor); NAMED(ceil); NAMED(round); NAMED(sin); NAMED(cos); NAMED(tan);
    NAMED(asin); NAMED(acos); NAMED(atan); NAMED(sinh); NAMED(cosh); NAMED(asinh); NAMED(acosh);
    NAMED(atanh);
  }
  // clang-format on
#undef NAMED
  return "unary";
}

std::string UnaryFunction::attributes() const {
  // These parameters were floats, which print with fewer digits.
  const auto narrow_alpha = static_cast<float>(alpha);
  switch (kind) {
    case Kind::clip:
      return concat("low=", alpha, ", high=", beta);
    case Kind::linear:
      return concat("alpha=", alpha, ", beta=", beta);
    case Kind::leaky_relu:
      return concat("slope=", narrow_alpha);
    case Kind::elu:
      return concat("alpha=", narrow_alpha);
    case Kind::hard_sigmoid:
      return concat("alpha=", narrow_alpha, ", beta=", static_cast<float>(beta));
    default:
      return {};
  }
}

}  // namespace oprt::ops
