// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/portable.h"
#include "oprt/ops/rnn.h"

namespace oprt::ops {

/// Where one direction of one layer has its weights in the parameter vector. Rows go gate by gate.
struct RnnWeights {
  Index columns;        ///< The features of the layer's input.
  Index input_matrix;   ///< (rows, columns)
  Index hidden_matrix;  ///< (rows, hidden)
  Index input_bias;     ///< (rows)
  Index hidden_bias;    ///< (rows)
};

struct RnnGeometry {
  RnnKind kind;
  Index steps;
  Index batch;
  Index features;
  Index hidden;
  Index layers;
  Index directions;
  Index gates;

  /// For `x` (T, N, features). Throws Error for bad options, or too many parameters to count.
  static RnnGeometry of(const Shape& x, const RnnOptions& options);

  OPRT_PORTABLE bool has_cell() const { return kind == RnnKind::lstm; }
  OPRT_PORTABLE Index rows() const { return gates * hidden; }
  OPRT_PORTABLE Index width() const { return directions * hidden; }  ///< Of a layer's output.
  OPRT_PORTABLE Index units() const { return batch * hidden; }       ///< In one state.

  Shape output_shape() const { return {steps, batch, width()}; }
  Shape state_shape() const { return {layers * directions, batch, hidden}; }
  Index parameter_count() const;

  /// Direction 1 runs from the last step to the first.
  RnnWeights weights(Index layer, Index direction) const;
};

}  // namespace oprt::ops
