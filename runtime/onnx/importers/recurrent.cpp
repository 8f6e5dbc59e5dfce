// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "onnx/importers/tensors.h"
#include "oprt/ops/activation.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/index.h"
#include "oprt/ops/product.h"
#include "oprt/ops/rnn.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

enum Input : std::size_t {
  data,
  input_weights,
  hidden_weights,
  biases,
  lengths,
  first_state,
  first_cell
};

struct Recurrence {
  RnnKind kind;
  Integers gates;     ///< ONNX's position of each of oprt's gates.
  Names activations;  ///< Of one direction.
};

/// One direction's, with the gates in oprt's order.
struct Weights {
  Tensor input;
  Tensor hidden;
  Tensor input_bias;
  Tensor hidden_bias;
};

Tensor entry(const Tensor& x, Index i) {
  return squeeze(slice(x, {{.axis = 0, .begin = i, .end = i + 1}}), {0});
}

Weights weights_of(const Node& node, const Integers& gates, Index direction) {
  const Tensor order = Tensor::from({std::ssize(gates)}, gates);
  const auto reordered = [&](const Tensor& x) {
    const Index count = std::ssize(gates);
    return reshape_like(take(reshape(x, {count, x.shape().elements() / count}), order), x);
  };
  const Tensor hidden = entry(node.input(hidden_weights), direction);
  const Index rows = hidden.shape()[0];
  const Tensor both = node.has_input(biases) ? entry(node.input(biases), direction)
                                             : broadcast_to(scalar_like(hidden, 0), {2 * rows});
  const Tensors halves = split(both, {rows, rows}, 0);
  return {reordered(entry(node.input(input_weights), direction)), reordered(hidden),
          reordered(halves[0]), reordered(halves[1])};
}

/// ONNX's default GRU applies the reset gate before the hidden product, which rnn() does not offer.
RnnResult reset_first_gru(const Tensor& x, const Weights& weights, Tensor state) {
  const Index size = state.shape()[2];
  const Tensors hidden = split(weights.hidden, {2 * size, size}, 0);
  const FullyConnectedOptions last_axis{.flatten = false};
  const Tensor driven =
      fully_connected(x, weights.input, weights.input_bias + weights.hidden_bias, last_axis);
  Tensors states;
  for (const Tensor& step : split(driven, Integers(x.shape()[0], 1), 0)) {
    const Tensors parts = split(step, {2 * size, size}, 2);
    const Tensors gates = split(
        sigmoid(parts[0] + fully_connected(state, hidden[0], {}, last_axis)), {size, size}, 2);
    const Tensor fresh =
        tanh(parts[1] + fully_connected(gates[0] * state, hidden[1], {}, last_axis));
    state = fresh + gates[1] * (state - fresh);
    states.push_back(state);
  }
  return {.output = concatenate(states, 0), .state = state, .cell = {}};
}

Tensor time_major(const Node& node, std::size_t i) {
  require_rank(concat("input ", i + 1), node.input(i), 3, 3);
  return node.flag("layout") ? transpose(node.input(i), {1, 0, 2}) : node.input(i);
}

RnnResult run_direction(const Node& node, const Recurrence& recurrence, const Tensor& x,
                        Index direction) {
  const Weights weights = weights_of(node, recurrence.gates, direction);
  const Index size = weights.hidden.shape()[1];
  const auto initial = [&](Input i) {
    const Shape shape{1, x.shape()[1], size};
    if (!node.has_input(i)) return broadcast_to(scalar_like(x, 0), shape);
    const Tensor all = time_major(node, i);
    ops::require_shape("an initial state", all.shape(),
                       {node.input(input_weights).shape()[0], shape[1], size});
    return slice(all, {{.axis = 0, .begin = direction, .end = direction + 1}});
  };
  if (recurrence.kind == RnnKind::gru && !node.flag("linear_before_reset")) {
    return reset_first_gru(x, weights, initial(first_state));
  }
  const auto flat = [](const Tensor& matrix) {
    return reshape(matrix, {matrix.shape().elements()});
  };
  const Tensor parameters = concatenate(
      {flat(weights.input), flat(weights.hidden), weights.input_bias, weights.hidden_bias}, 0);
  return rnn(x, parameters, initial(first_state),
             recurrence.kind == RnnKind::lstm ? initial(first_cell) : Tensor(),
             {.kind = recurrence.kind, .hidden = size});
}

void check(const Node& node, const Recurrence& recurrence, const Shape& x, Index directions) {
  require_rank("R", node.input(hidden_weights), 3, 3);
  const Index size = node.integer("hidden_size", node.input(hidden_weights).shape()[2]);
  ops::require_at_least("hidden_size", size, 1);
  const Index rows = ops::checked_product(size, std::ssize(recurrence.gates));
  ops::require_shape("W", node.input(input_weights).shape(), {directions, rows, x[2]});
  ops::require_shape("R", node.input(hidden_weights).shape(), {directions, rows, size});
  if (node.has_input(biases))
    ops::require_shape("B", node.input(biases).shape(), {directions, 2 * rows});
  if (x.elements() == 0) refuse(concat("an empty input ", x));

  if (node.flag("input_forget")) refuse("input_forget");
  const Names activations = node.texts("activations");
  for (std::size_t i = 0; i < activations.size(); ++i) {
    if (activations[i] != recurrence.activations[i % recurrence.activations.size()]) {
      refuse(concat("activation ", quote(activations[i]), " in place ", i + 1));
    }
  }
  if (node.has_input(lengths) && node.input_integers(lengths) != Integers(x[1], x[0])) {
    refuse(concat("sequence_lens other than the whole ", x[0], " steps"));
  }
}

Tensors recur(const Node& node, const Recurrence& recurrence) {
  const auto backwards = node.choice<std::vector<bool>>(
      "direction", {{"forward", {false}}, {"reverse", {true}}, {"bidirectional", {false, true}}});
  const Tensor x = time_major(node, data);
  check(node, recurrence, x.shape(), std::ssize(backwards));

  Tensors outputs;
  Tensors states;
  Tensors cells;
  for (const bool is_backward : backwards) {
    const auto in_order = [&](const Tensor& steps) {
      return is_backward ? flip(steps, {0}) : steps;
    };
    const RnnResult result = run_direction(node, recurrence, in_order(x), std::ssize(outputs));
    outputs.push_back(in_order(result.output));
    states.push_back(result.state);
    cells.push_back(result.cell);
  }
  Tensors results{stack(outputs, 1), concatenate(states, 0)};
  if (recurrence.kind == RnnKind::lstm) results.push_back(concatenate(cells, 0));
  if (!node.flag("layout")) return results;
  for (Tensor& result : results) {
    result = transpose(result, rank_of(result) == 4 ? Axes{2, 0, 1, 3} : Axes{1, 0, 2});
  }
  return results;
}

Tensors plain(const Node& node) {
  const Names activations = node.texts("activations");
  if (!activations.empty() && activations.front() == "Relu")
    return recur(node, {RnnKind::relu, {0}, {"Relu"}});
  return recur(node, {RnnKind::tanh, {0}, {"Tanh"}});
}

Tensors gated(const Node& node) {
  return recur(node, {RnnKind::gru, {1, 0, 2}, {"Sigmoid", "Tanh"}});
}

Tensors long_short(const Node& node) {
  if (node.has_input(first_cell + 1)) refuse("input P (peepholes)");
  return recur(node, {RnnKind::lstm, {0, 2, 3, 1}, {"Sigmoid", "Tanh", "Tanh"}});
}

constexpr auto table = std::to_array<Importer>({
    {"GRU", gated, 6,
     "activations direction hidden_size layout linear_before_reset output_sequence"},
    {"LSTM", long_short, 8,
     "activations direction hidden_size input_forget layout output_sequence"},
    {"RNN", plain, 6, "activations direction hidden_size layout output_sequence"},
});

}  // namespace

Importers recurrent_importers() {
  return table;
}

}  // namespace oprt::onnx
