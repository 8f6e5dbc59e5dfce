// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "backends/onednn/plan.h"
#include "ops/rnn_geometry.h"

namespace oprt::onednn {

/// Between one layer's part of rnn()'s parameter vector and oneDNN's three arrays. oneDNN has one
/// bias where we have two, but for a GRU's last gate, and a GRU's first two gates are swapped.
class LayerWeights {
 public:
  /// The matrices, as their plan wants them, and the bias.
  struct Arrays {
    Block input;
    Block hidden;
    Block bias;
  };

  LayerWeights(const ops::RnnGeometry& g, Index layer) : g_(g), layer_(layer) {}

  Shape input_shape() const { return matrix_shape(g_.weights(layer_, 0).columns); }
  Shape hidden_shape() const { return matrix_shape(g_.hidden); }
  Shape bias_shape() const { return {1, g_.directions, bias_gates(), g_.hidden}; }

  Arrays pack(Plan& plan, const float* parameters) const;

  /// For a backward plan to add to.
  static Arrays zero_gradients(Plan& plan);
  void unpack_gradients(Plan& plan, const Arrays& gradients, float* parameters) const;

 private:
  using Matrix = Index ops::RnnWeights::*;

  Shape matrix_shape(Index columns) const {
    return {1, g_.directions, columns, g_.gates, g_.hidden};
  }
  Index bias_gates() const { return g_.kind == RnnKind::gru ? 4 : g_.gates; }
  Index their_gate(Index gate) const {
    return g_.kind == RnnKind::gru && gate < 2 ? 1 - gate : gate;
  }

  // These call `visit(ours, theirs, count)` for stretches that are alike in both.
  template <class Visit>
  void visit_matrix(Matrix matrix, Index columns, const Visit& visit) const;
  template <class Visit>
  void visit_biases(const Visit& visit) const;

  Block pack_matrix(const FormatPtr& format, Matrix matrix, const float* parameters) const;
  void unpack_matrix(const FormatPtr& format, const Block& packed, Matrix matrix,
                     float* parameters) const;

  ops::RnnGeometry g_;
  Index layer_;
};

}  // namespace oprt::onednn
