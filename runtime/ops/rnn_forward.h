// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ops/rnn_cell.h"
#include "ops/rnn_geometry.h"

// The forward pass through all layers. It reads the inputs x, parameters, state and cell.

namespace oprt::ops {

/// One direction of one layer, with everything that it computed.
struct RnnSweep {
  RnnWeights weights;
  Index direction;
  Index state_offset;     ///< Of its part of the state tensors.
  const Estimate* input;  ///< (T, N, columns)
  RnnState* states;       ///< (T + 1, N, hidden): the states between the steps, in order of time.
  RnnGates* gates;        ///< (T, N, hidden), or null if there is no way back.

  /// The time of its `step`th step.
  OPRT_PORTABLE Index time(const RnnGeometry& g, Index step) const {
    return direction == 0 ? step : g.steps - 1 - step;
  }
  OPRT_PORTABLE RnnState* before(const RnnGeometry& g, Index time) const {
    return states + (time + direction) * g.units();
  }
  OPRT_PORTABLE RnnState* after(const RnnGeometry& g, Index time) const {
    return states + (time + 1 - direction) * g.units();
  }
  OPRT_PORTABLE RnnState* initial(const RnnGeometry& g) const { return before(g, time(g, 0)); }
  OPRT_PORTABLE RnnState* last(const RnnGeometry& g) const {
    return after(g, time(g, g.steps - 1));
  }

  /// Where `unit`, which counts through (N, hidden), is in the layer's output.
  OPRT_PORTABLE Index output_position(const RnnGeometry& g, Index time, Index unit) const {
    return (time * g.batch + unit / g.hidden) * g.width() + direction * g.hidden + unit % g.hidden;
  }

  OPRT_PORTABLE RnnProducts products(const RnnGeometry& g, const Reader& parameters, Index time,
                                     Index unit) const {
    const Index sample = unit / g.hidden;
    const Estimate* const x = input + (time * g.batch + sample) * weights.columns;
    const RnnState* const state = before(g, time) + sample * g.hidden;
    RnnProducts result;
    for (Index gate = 0; gate < g.gates; ++gate) {
      const Index row = gate * g.hidden + unit % g.hidden;
      EstimateSum of_input;
      of_input.add({parameters[weights.input_bias + row]});
      for (Index k = 0; k < weights.columns; ++k) {
        of_input.add(x[k], {parameters[weights.input_matrix + row * weights.columns + k]});
      }
      EstimateSum of_state;
      of_state.add({parameters[weights.hidden_bias + row]});
      for (Index k = 0; k < g.hidden; ++k) {
        of_state.add(state[k].hidden, {parameters[weights.hidden_matrix + row * g.hidden + k]});
      }
      result.input[gate] = of_input.total();
      result.hidden[gate] = of_state.total();
    }
    return result;
  }
};

struct RnnTrace {
  std::vector<RnnSweep> sweeps;  ///< In the order of the state tensors.
  const Estimate* output;
};

template <class Run>
Estimate* read_estimates(Run& run, std::size_t input) {
  const Reader values = run.input(input);
  const Index count = run.call().input_shape(input).elements();
  auto* const copy = run.template scratch<Estimate>(count);
  run.for_each(count, 1, [=] OPRT_PORTABLE(Index i) { copy[i] = {values[i]}; });
  return copy;
}

/// From the part of input `position`, and of the next for an LSTM, that starts at `offset`.
template <class Run>
void read_states(Run& run, const RnnGeometry& g, std::size_t position, Index offset, RnnState* to) {
  const Reader state = run.input(position);
  const Reader cell = g.has_cell() ? run.input(position + 1) : Reader{};
  run.for_each(g.units(), 2, [=] OPRT_PORTABLE(Index unit) {
    to[unit] = {{state[offset + unit]}, {cell ? cell[offset + unit] : 0}};
  });
}

/// The same for outputs.
template <class Run>
void write_states(Run& run, const RnnGeometry& g, std::size_t position, Index offset,
                  const RnnState* from) {
  const Writer state = run.output(position);
  const Writer cell = g.has_cell() ? run.output(position + 1) : Writer{};
  run.for_each(g.units(), 2, [=] OPRT_PORTABLE(Index unit) {
    from[unit].hidden.write(state, offset + unit);
    if (g.has_cell()) from[unit].cell.write(cell, offset + unit);
  });
}

/// To output 0.
template <class Run>
void write_estimates(Run& run, const Estimate* values) {
  const Writer to = run.output();
  run.for_each(run.call().output_shape().elements(), 1,
               [=] OPRT_PORTABLE(Index i) { values[i].write(to, i); });
}

template <class Run>
void run_sweep(Run& run, const RnnGeometry& g, const RnnSweep& sweep, Estimate* output) {
  const Reader parameters = run.input(1);
  read_states(run, g, 2, sweep.state_offset, sweep.initial(g));
  const Index cost = 100 + 8 * g.gates * (sweep.weights.columns + g.hidden);
  for (Index step = 0; step < g.steps && g.batch > 0; ++step) {
    const Index time = sweep.time(g, step);
    run.for_each(g.units(), cost, [=] OPRT_PORTABLE(Index unit) {
      const RnnStep next = rnn_cell::forward(g.kind, sweep.products(g, parameters, time, unit),
                                             sweep.before(g, time)[unit]);
      sweep.after(g, time)[unit] = next.state;
      output[sweep.output_position(g, time, unit)] = next.state.hidden;
      if (sweep.gates) sweep.gates[time * g.units() + unit] = next.gates;
    });
  }
}

template <class Run>
RnnTrace run_layers(Run& run, const RnnGeometry& g, bool keep_gates) {
  RnnTrace trace{.sweeps = {}, .output = read_estimates(run, 0)};
  const Index unit_steps = g.steps * g.units();
  for (Index layer = 0; layer < g.layers; ++layer) {
    auto* const output = run.template scratch<Estimate>(unit_steps * g.directions);
    for (Index direction = 0; direction < g.directions; ++direction) {
      trace.sweeps.push_back({
          .weights = g.weights(layer, direction),
          .direction = direction,
          .state_offset = (layer * g.directions + direction) * g.units(),
          .input = trace.output,
          .states = run.template scratch<RnnState>(unit_steps + g.units()),
          .gates = keep_gates ? run.template scratch<RnnGates>(unit_steps) : nullptr,
      });
      run_sweep(run, g, trace.sweeps.back(), output);
    }
    trace.output = output;
  }
  return trace;
}

}  // namespace oprt::ops
