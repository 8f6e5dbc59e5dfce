// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/rnn_weights.h"

#include <algorithm>
#include <cstring>

#include "backends/onednn/cache.h"

namespace oprt::onednn {
namespace {

Block zeros(std::size_t bytes) {
  Block block(bytes);
  std::memset(block.get(), 0, bytes);
  return block;
}

/// Our order of a matrix: for each direction and gate, a row for each hidden unit.
FormatPtr by_rows(const Shape& shape) {
  const PlanPtr plan = cached(Key("rnn_matrix", shape), [&] {
    return choose_reorder(describe(shape, DType::float32, dnnl_ldgoi), row_major(shape), 1);
  });
  return plan->format(DNNL_ARG_FROM);
}

}  // namespace

template <class Visit>
void LayerWeights::visit_matrix(Matrix matrix, Index columns, const Visit& visit) const {
  const Index size = g_.hidden * columns;
  for (Index direction = 0; direction < g_.directions; ++direction) {
    for (Index gate = 0; gate < g_.gates; ++gate) {
      visit(g_.weights(layer_, direction).*matrix + gate * size,
            (direction * g_.gates + their_gate(gate)) * size, size);
    }
  }
}

template <class Visit>
void LayerWeights::visit_biases(const Visit& visit) const {
  for (Index direction = 0; direction < g_.directions; ++direction) {
    const ops::RnnWeights w = g_.weights(layer_, direction);
    for (Index gate = 0; gate < g_.gates; ++gate) {
      const Index theirs = (direction * bias_gates() + their_gate(gate)) * g_.hidden;
      const bool is_apart = g_.kind == RnnKind::gru && gate == 2;
      visit(w.input_bias + gate * g_.hidden, theirs, g_.hidden);
      visit(w.hidden_bias + gate * g_.hidden, is_apart ? theirs + g_.hidden : theirs, g_.hidden);
    }
  }
}

Block LayerWeights::pack_matrix(const FormatPtr& format, Matrix matrix,
                                const float* parameters) const {
  const FormatPtr plain = by_rows(format->shape());
  const Block rows(plain->bytes());
  visit_matrix(matrix, format->shape()[2], [&](Index ours, Index theirs, Index count) {
    std::copy_n(parameters + ours, count, rows.get<float>() + theirs);
  });
  Block packed(format->bytes());
  reorder(*plain, rows.get(), *format, packed.get());
  return packed;
}

void LayerWeights::unpack_matrix(const FormatPtr& format, const Block& packed, Matrix matrix,
                                 float* parameters) const {
  const FormatPtr plain = by_rows(format->shape());
  const Block rows(plain->bytes());
  reorder(*format, packed.get(), *plain, rows.get());
  visit_matrix(matrix, format->shape()[2], [&](Index ours, Index theirs, Index count) {
    std::copy_n(rows.get<float>() + theirs, count, parameters + ours);
  });
}

LayerWeights::Arrays LayerWeights::pack(Plan& plan, const float* parameters) const {
  Block bias = zeros(bias_shape().elements() * sizeof(float));
  visit_biases([&](Index ours, Index theirs, Index count) {
    for (Index i = 0; i < count; ++i) bias.get<float>()[theirs + i] += parameters[ours + i];
  });
  return {
      pack_matrix(plan.format(DNNL_ARG_WEIGHTS_LAYER), &ops::RnnWeights::input_matrix, parameters),
      pack_matrix(plan.format(DNNL_ARG_WEIGHTS_ITER), &ops::RnnWeights::hidden_matrix, parameters),
      std::move(bias)};
}

LayerWeights::Arrays LayerWeights::zero_gradients(Plan& plan) {
  return {zeros(plan.format(DNNL_ARG_DIFF_WEIGHTS_LAYER)->bytes()),
          zeros(plan.format(DNNL_ARG_DIFF_WEIGHTS_ITER)->bytes()),
          zeros(plan.format(DNNL_ARG_DIFF_BIAS)->bytes())};
}

void LayerWeights::unpack_gradients(Plan& plan, const Arrays& gradients, float* parameters) const {
  unpack_matrix(plan.format(DNNL_ARG_DIFF_WEIGHTS_LAYER), gradients.input,
                &ops::RnnWeights::input_matrix, parameters);
  unpack_matrix(plan.format(DNNL_ARG_DIFF_WEIGHTS_ITER), gradients.hidden,
                &ops::RnnWeights::hidden_matrix, parameters);
  visit_biases([&](Index ours, Index theirs, Index count) {
    std::copy_n(gradients.bias.get<float>() + theirs, count, parameters + ours);
  });
}

}  // namespace oprt::onednn
