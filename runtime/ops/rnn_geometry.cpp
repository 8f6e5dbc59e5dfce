// SPDX-License-Identifier: Apache-2.0
#include "ops/rnn_geometry.h"

#include "core/text.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Index gates_of(RnnKind kind) {
  switch (kind) {
    case RnnKind::relu:
    case RnnKind::tanh:
      return 1;
    case RnnKind::lstm:
      return 4;
    case RnnKind::gru:
      return 3;
  }
  throw Error(concat("there is no kind number ", static_cast<int>(kind)));
}

/// The columns of both matrices of one direction, over the first `layers` layers.
Index columns_before(const RnnGeometry& g, Index layers) {
  if (layers == 0) return 0;
  const Index later = checked_product(layers - 1, checked_product(g.directions + 1, g.hidden));
  return checked_sum(checked_sum(g.features, g.hidden), later);
}

}  // namespace

RnnGeometry RnnGeometry::of(const Shape& x, const RnnOptions& options) {
  if (x.rank() != 3) throw Error(concat("x is ", x, ", but must be (steps, batch, features)"));
  require_at_least("hidden", options.hidden, 1);
  require_at_least("layers", options.layers, 1);
  const RnnGeometry g{.kind = options.kind,
                      .steps = x[0],
                      .batch = x[1],
                      .features = x[2],
                      .hidden = options.hidden,
                      .layers = options.layers,
                      .directions = options.bidirectional ? 2 : 1,
                      .gates = gates_of(options.kind)};
  g.parameter_count();  // If it fits in 64 bits, so does every offset.
  return g;
}

Index RnnGeometry::parameter_count() const {
  const Index columns = checked_sum(columns_before(*this, layers), checked_product(2, layers));
  return checked_product(checked_product(directions * gates, hidden), columns);
}

RnnWeights RnnGeometry::weights(Index layer, Index direction) const {
  const Index columns = layer == 0 ? features : width();
  const Index matrices =
      rows() * (directions * columns_before(*this, layer) + direction * (columns + hidden));
  const Index biases =
      rows() * (directions * columns_before(*this, layers) + 2 * (layer * directions + direction));
  return {.columns = columns,
          .input_matrix = matrices,
          .hidden_matrix = matrices + rows() * columns,
          .input_bias = biases,
          .hidden_bias = biases + rows()};
}

}  // namespace oprt::ops
