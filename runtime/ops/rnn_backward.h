// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/rnn_forward.h"

// The way back through the sweeps of run_layers(), for the inputs and outputs of RnnBackward.

namespace oprt::ops {

/// The gradients of one sweep. The sweeps take turns with this memory.
struct RnnSweepGradients {
  Estimate* of_input_product;   ///< (T, N, rows)
  Estimate* of_hidden_product;  ///< (T, N, rows)
  RnnState* of_state;           ///< (N, hidden), at the time that has been reached.
};

/// Adds `count` values times a column of a matrix that starts at `first` and has `columns`.
OPRT_PORTABLE inline Estimate plus_column_product(const Estimate& start, const Estimate* values,
                                                  Index count, const Reader& matrix, Index first,
                                                  Index columns) {
  EstimateSum sum;
  sum.add(start);
  for (Index row = 0; row < count; ++row) sum.add(values[row], {matrix[first + row * columns]});
  return sum.total();
}

template <class Run>
void go_back_in_time(Run& run, const RnnGeometry& g, const RnnSweep& sweep,
                     const RnnSweepGradients& d, const Estimate* d_output) {
  const Reader parameters = run.input(1);
  for (Index step = g.steps - 1; step >= 0 && g.batch > 0; --step) {
    const Index time = sweep.time(g, step);
    run.for_each(g.units(), 200, [=] OPRT_PORTABLE(Index unit) {
      RnnState d_after = d.of_state[unit];
      d_after.hidden = d_after.hidden + d_output[sweep.output_position(g, time, unit)];
      const RnnStepGradient result =
          rnn_cell::backward(g.kind, sweep.gates[time * g.units() + unit],
                             sweep.before(g, time)[unit], sweep.after(g, time)[unit], d_after);
      d.of_state[unit] = result.state;
      const Index first = (time * g.batch + unit / g.hidden) * g.rows() + unit % g.hidden;
      for (Index gate = 0; gate < g.gates; ++gate) {
        d.of_input_product[first + gate * g.hidden] = result.products.input[gate];
        d.of_hidden_product[first + gate * g.hidden] = result.products.hidden[gate];
      }
    });
    run.for_each(g.units(), 8 * g.rows(), [=] OPRT_PORTABLE(Index unit) {
      const Estimate* const rows =
          d.of_hidden_product + (time * g.batch + unit / g.hidden) * g.rows();
      d.of_state[unit].hidden =
          plus_column_product(d.of_state[unit].hidden, rows, g.rows(), parameters,
                              sweep.weights.hidden_matrix + unit % g.hidden, g.hidden);
    });
  }
}

/// Writes the gradient of a matrix at `first`, which multiplied `operand(position in (T, N),
/// column)`. A bias is such a matrix of one column.
template <class Run, class Operand>
void write_matrix_gradient(Run& run, const RnnGeometry& g, const Estimate* d_product, Index first,
                           Index columns, const Operand& operand) {
  const Writer d_parameters = run.output(1);
  const Index positions = g.steps * g.batch;
  run.for_each(g.rows() * columns, 8 * positions, [=] OPRT_PORTABLE(Index i) {
    const Index row = i / columns;
    const Index column = i % columns;
    EstimateSum sum;
    for (Index p = 0; p < positions; ++p)
      sum.add(d_product[p * g.rows() + row], operand(p, column));
    sum.total().write(d_parameters, first + i);
  });
}

template <class Run>
void write_weight_gradients(Run& run, const RnnGeometry& g, const RnnSweep& sweep,
                            const RnnSweepGradients& d) {
  const RnnWeights w = sweep.weights;
  const RnnState* const states = sweep.before(g, 0);
  const auto input = [=] OPRT_PORTABLE(Index p, Index k) { return sweep.input[p * w.columns + k]; };
  const auto state = [=] OPRT_PORTABLE(Index p, Index k) {
    return states[p * g.hidden + k].hidden;
  };
  const auto one = [] OPRT_PORTABLE(Index /*p*/, Index /*k*/) { return Estimate{1}; };
  write_matrix_gradient(run, g, d.of_input_product, w.input_matrix, w.columns, input);
  write_matrix_gradient(run, g, d.of_hidden_product, w.hidden_matrix, g.hidden, state);
  write_matrix_gradient(run, g, d.of_input_product, w.input_bias, 1, one);
  write_matrix_gradient(run, g, d.of_hidden_product, w.hidden_bias, 1, one);
}

/// The first direction sets `d_input`, and the second adds to it.
template <class Run>
void add_input_gradient(Run& run, const RnnGeometry& g, const RnnSweep& sweep,
                        const RnnSweepGradients& d, Estimate* d_input) {
  const Reader parameters = run.input(1);
  const RnnWeights w = sweep.weights;
  run.for_each(g.steps * g.batch * w.columns, 8 * g.rows(), [=] OPRT_PORTABLE(Index i) {
    d_input[i] = plus_column_product(sweep.direction == 0 ? Estimate{} : d_input[i],
                                     d.of_input_product + i / w.columns * g.rows(), g.rows(),
                                     parameters, w.input_matrix + i % w.columns, w.columns);
  });
}

/// Input `position` is the gradient of the output, and those of the last states follow it.
template <class Run>
void run_layers_backward(Run& run, const RnnGeometry& g, std::size_t position) {
  const RnnTrace trace = run_layers(run, g, true);
  const Index positions = g.steps * g.batch;
  const RnnSweepGradients d{run.template scratch<Estimate>(positions * g.rows()),
                            run.template scratch<Estimate>(positions * g.rows()),
                            run.template scratch<RnnState>(g.units())};
  const Estimate* d_output = read_estimates(run, position);
  for (Index layer = g.layers - 1; layer >= 0; --layer) {
    auto* const d_input = run.template scratch<Estimate>(positions * g.weights(layer, 0).columns);
    for (Index direction = 0; direction < g.directions; ++direction) {
      const RnnSweep& sweep = trace.sweeps[layer * g.directions + direction];
      read_states(run, g, position + 1, sweep.state_offset, d.of_state);
      go_back_in_time(run, g, sweep, d, d_output);
      write_states(run, g, 2, sweep.state_offset, d.of_state);
      write_weight_gradients(run, g, sweep, d);
      add_input_gradient(run, g, sweep, d, d_input);
    }
    d_output = d_input;
  }
  write_estimates(run, d_output);
}

}  // namespace oprt::ops
