// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/eltwise.h"

#include <limits>

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/unary.h"

namespace oprt::onednn {
namespace {

using Kind = ops::UnaryFunction::Kind;

/// Whether float32 holds it to its full precision.
bool fits_float(double value) {
  using Limits = std::numeric_limits<float>;
  const double size = std::fabs(value);
  return size == 0 || std::isinf(size) || (size >= Limits::min() && size <= Limits::max());
}

/// Whether oneDNN gets the function right at every value of `x`.
bool is_in_range(Kind kind, TensorData& x) {
  constexpr float largest_exponent = 80;
  switch (kind) {
    case Kind::negative:
    case Kind::abs:
    case Kind::square:
    case Kind::linear:
    case Kind::sqrt:
    case Kind::round:
    case Kind::reciprocal:
      return true;
    case Kind::exp:
    case Kind::silu:
    case Kind::softplus:
    case Kind::gelu:
      return is_within(x, largest_exponent);
    case Kind::log:
      // It misreads subnormals, and its error of 1e-6 is too much where the result is near 0.
      return is_within(x) && is_outside(x, 0x1p-149F, 0x1p-126F) && is_outside(x, 0.25F, 4);
    default:
      return is_within(x);
  }
}

PlanPtr eltwise_plan(Pass pass, const Eltwise& function, const Call& call) {
  const FormatPtr format = written_format(*call.inputs[0]);
  const Shape flat{call.output_shape().elements()};
  return cached(Key("eltwise", pass, function, flat, format),
                [&] { return choose_eltwise(pass, desc_or_row_major(format, flat), function); });
}

}  // namespace

std::optional<Eltwise> eltwise_of(const ops::UnaryFunction& function) {
  if (!fits_float(function.alpha) || !fits_float(function.beta)) return std::nullopt;
  const auto alpha = static_cast<float>(function.alpha);
  const auto beta = static_cast<float>(function.beta);
  // clang-format off
  switch (function.kind) {
    case Kind::negative: return Eltwise{dnnl_eltwise_linear, -1, -0.F};
    case Kind::abs: return Eltwise{dnnl_eltwise_abs};
    case Kind::square: return Eltwise{dnnl_eltwise_square};
    case Kind::relu: return Eltwise{dnnl_eltwise_relu};
    case Kind::clip:
      return alpha <= beta ? std::optional(Eltwise{dnnl_eltwise_clip_v2, alpha, beta}) : std::nullopt;
    case Kind::linear: return Eltwise{dnnl_eltwise_linear, alpha, beta};
    case Kind::leaky_relu: return Eltwise{dnnl_eltwise_relu, alpha};
    case Kind::elu: return Eltwise{dnnl_eltwise_elu, alpha};
    case Kind::hard_sigmoid: return hard_sigmoid(alpha, beta);
    case Kind::sigmoid: return Eltwise{dnnl_eltwise_logistic};
    case Kind::tanh: return Eltwise{dnnl_eltwise_tanh};
    case Kind::softplus: return soft_relu();
    case Kind::gelu: return Eltwise{dnnl_eltwise_gelu_erf};
    case Kind::silu: return Eltwise{dnnl_eltwise_swish, 1};
    case Kind::hard_swish: return hard_swish();
    case Kind::reciprocal: return Eltwise{dnnl_eltwise_pow, 1, -1};
    case Kind::sqrt: return Eltwise{dnnl_eltwise_sqrt};
    case Kind::exp: return Eltwise{dnnl_eltwise_exp};
    case Kind::log: return Eltwise{dnnl_eltwise_log};
    case Kind::round: return Eltwise{dnnl_eltwise_round};
    default: return std::nullopt;
  }
  // clang-format on
}

bool unary(const ops::Unary& op, const Call& call) {
  const std::optional<Eltwise> function = eltwise_of(op.function());
  TensorData& x = *call.inputs[0];
  if (!function || !takes_floats(call) || !is_in_range(op.function().kind, x)) return false;
  const PlanPtr plan = eltwise_plan(Pass::inference, *function, call);
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, x), plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool unary_backward(const ops::UnaryBackward& op, const Call& call) {
  const std::optional<Eltwise> function = eltwise_of(op.function());
  TensorData& x = *call.inputs[0];
  TensorData& dy = *call.inputs[1];
  if (!function || !takes_floats(call)) return false;
  // Where the function is flat, oneDNN would make NaN of an infinite gradient.
  if (!is_within(x) || !is_within(dy)) return false;
  if (op.function().kind != Kind::relu && !is_in_range(op.function().kind, x)) return false;
  const PlanPtr plan = eltwise_plan(Pass::backward, *function, call);
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, x), plan->read(DNNL_ARG_DIFF_DST, dy),
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
