// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>

#include "oprt/ops/rnn.h"
#include "ops/estimate.h"

// One step of one hidden unit, both ways.

namespace oprt::ops {

using RnnGates = std::array<Estimate, 4>;

/// A unit's two products, gate by gate and with their biases, or the gradients of those.
struct RnnProducts {
  RnnGates input;
  RnnGates hidden;
};

/// A unit's state, or its gradient.
struct RnnState {
  Estimate hidden;
  Estimate cell;
};

struct RnnStep {
  RnnState state;
  /// What the gates gave. A GRU adds the hidden product of its last gate. A plain unit has only
  /// the argument of its activation.
  RnnGates gates;
};

struct RnnStepGradient {
  RnnProducts products;
  RnnState state;  ///< Of the state before, without the part that goes through the hidden matrix.
};

namespace rnn_cell {

/// Kernels approximate the bounded activations, with an error that is absolute.
inline constexpr double activation_error = 16 * unit_roundoff;

OPRT_PORTABLE inline Estimate logistic(const Estimate& x) {
  const double y = 1 / (1 + std::exp(-x.value));
  return {y, y * (1 - y) * x.error + activation_error};
}

OPRT_PORTABLE inline Estimate squash(const Estimate& x) {
  const double y = std::tanh(x.value);
  return {y, (1 - y * y) * x.error + activation_error};
}

OPRT_PORTABLE inline Estimate rest(const Estimate& x) {
  return Estimate{1} - x;
}

// These two take the activation's result.
OPRT_PORTABLE inline Estimate logistic_slope(const Estimate& y) {
  return Estimate::rounded(y.value * (1 - y.value),
                           std::fabs(1 - 2 * y.value) * y.error + 2 * unit_roundoff * y.value);
}

OPRT_PORTABLE inline Estimate squash_slope(const Estimate& y) {
  return rest(y * y);
}

OPRT_PORTABLE inline RnnStep forward(RnnKind kind, const RnnProducts& p, const RnnState& before) {
  const Estimate first = p.input[0] + p.hidden[0];
  if (kind == RnnKind::tanh) return {{squash(first), {}}, {first}};
  if (kind == RnnKind::relu) {
    const Estimate positive{first.value < 0 ? 0 : first.value,
                            first.value < -first.error ? 0 : first.error};
    return {{positive, {}}, {first}};
  }
  if (kind == RnnKind::gru) {
    const Estimate reset = logistic(first);
    const Estimate update = logistic(p.input[1] + p.hidden[1]);
    const Estimate fresh = squash(p.input[2] + reset * p.hidden[2]);
    const Estimate hidden = rest(update) * fresh + update * before.hidden;
    return {{hidden, {}}, {reset, update, fresh, p.hidden[2]}};
  }
  const Estimate input = logistic(first);
  const Estimate forget = logistic(p.input[1] + p.hidden[1]);
  const Estimate candidate = squash(p.input[2] + p.hidden[2]);
  const Estimate output = logistic(p.input[3] + p.hidden[3]);
  const Estimate cell = forget * before.cell + input * candidate;
  return {{output * squash(cell), cell}, {input, forget, candidate, output}};
}

OPRT_PORTABLE inline RnnStepGradient lstm_backward(const RnnGates& gates, const RnnState& before,
                                                   const RnnState& after, const RnnState& d) {
  const auto& [input, forget, candidate, output] = gates;
  const Estimate squashed = squash(after.cell);
  const Estimate d_cell = d.cell + d.hidden * output * squash_slope(squashed);
  const RnnGates d_gates{
      d_cell * candidate * logistic_slope(input), d_cell * before.cell * logistic_slope(forget),
      d_cell * input * squash_slope(candidate), d.hidden * squashed * logistic_slope(output)};
  return {{d_gates, d_gates}, {{}, d_cell * forget}};
}

OPRT_PORTABLE inline RnnStepGradient gru_backward(const RnnGates& gates, const Estimate& before,
                                                  const Estimate& d) {
  const auto& [reset, update, fresh, product] = gates;
  const Estimate d_fresh = d * rest(update) * squash_slope(fresh);
  const Estimate d_reset = d_fresh * product * logistic_slope(reset);
  const Estimate d_update = d * (before - fresh) * logistic_slope(update);
  return {{{d_reset, d_update, d_fresh}, {d_reset, d_update, d_fresh * reset}}, {d * update, {}}};
}

/// `d` is the gradient of `after`.
OPRT_PORTABLE inline RnnStepGradient backward(RnnKind kind, const RnnGates& gates,
                                              const RnnState& before, const RnnState& after,
                                              const RnnState& d) {
  if (kind == RnnKind::lstm) return lstm_backward(gates, before, after, d);
  if (kind == RnnKind::gru) return gru_backward(gates, before.hidden, d.hidden);
  // Close to ReLU's kink, a kernel may be on either side of it.
  const Estimate step{gates[0].value > 0 ? 1.0 : 0.0,
                      std::fabs(gates[0].value) < gates[0].error ? 2.0 : 0.0};
  const RnnGates d_gates{d.hidden * (kind == RnnKind::relu ? step : squash_slope(after.hidden))};
  return {{d_gates, d_gates}, {}};
}

}  // namespace rnn_cell
}  // namespace oprt::ops
