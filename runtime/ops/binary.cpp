// SPDX-License-Identifier: Apache-2.0
#include "ops/binary.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/arithmetic.h"
#include "ops/broadcast.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

// Both in the order of their Kind.
constexpr std::array binary_names{"add",     "subtract", "multiply", "divide", "power",
                                  "maximum", "minimum",  "mod",      "fmod"};
constexpr std::array compare_names{"equal",       "not_equal",  "less",
                                   "less_equal",  "greater",    "greater_equal",
                                   "logical_and", "logical_or", "logical_xor"};

/// The gradient of the first input or of the second, still in the shape of the output.
Tensor partial(Binary::Kind kind, const Backward& pass, bool first) {
  using Kind = Binary::Kind;
  const Tensor& a = pass.inputs[0];
  const Tensor& b = pass.inputs[1];
  const Tensor& dy = pass.dy();
  const auto zero = [&] { return Tensor::full({}, 0, dy.dtype()); };
  switch (kind) {
    case Kind::add:
      break;
    case Kind::subtract:
      return first ? dy : -dy;
    case Kind::multiply:
      return dy * (first ? b : a);
    case Kind::divide:
      return first ? dy / b : dy * pass.y() / -b;
    case Kind::power:
      // x^0 and 0^x are constant, though the formulas give 0 times infinity there.
      if (first) return dy * where(equal(b, zero()), zero(), b * power(a, b - 1));
      return dy * where(logical_and(equal(a, zero()), b >= 0), zero(), pass.y() * log(a));
    case Kind::maximum:
    case Kind::minimum: {
      const Tensor took_a = equal(a, pass.y());
      return first ? where(took_a, dy, zero()) : where(took_a, zero(), dy);
    }
    case Kind::mod:
    case Kind::fmod:
      return first ? dy : dy * round((pass.y() - a) / b);
  }
  return dy;
}

}  // namespace

Binary::Binary(Kind kind)
    : Operator(binary_names.at(static_cast<std::size_t>(kind))), kind_(kind) {}

Types Binary::infer(const Types& inputs) const {
  require_numeric("input 1", inputs[0].dtype);
  return {{broadcast_shapes(inputs[0].shape, inputs[1].shape), require_one_type(inputs)}};
}

void Binary::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Binary::backward(const Backward& pass) const {
  Tensors gradients(2);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (pass.wants(i)) gradients[i] = sum_to(partial(kind_, pass, i == 0), pass.inputs[i].shape());
  }
  return gradients;
}

void Binary::throw_division_by_zero() {
  throw Error("an integer is divided by 0");
}

Compare::Compare(Kind kind)
    : Operator(compare_names.at(static_cast<std::size_t>(kind))), kind_(kind) {}

Types Compare::infer(const Types& inputs) const {
  if (kind_ >= Kind::logical_and && inputs[0].dtype != DType::boolean) {
    throw Error(concat("input 1 is ", inputs[0].dtype, ", but must be boolean"));
  }
  require_one_type(inputs);
  return {{broadcast_shapes(inputs[0].shape, inputs[1].shape), DType::boolean}};
}

void Compare::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops
