// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/tensor.h"

namespace oprt {

/// LSTM's gates are input, forget, candidate, output. GRU's are reset, update, new; its reset gate
/// multiplies the hidden product after that has its bias.
enum class RnnKind { relu, tanh, lstm, gru };

struct RnnOptions {
  RnnKind kind = RnnKind::lstm;
  std::int64_t hidden = 0;  ///< Required.
  std::int64_t layers = 1;
  bool bidirectional = false;
};

struct RnnResult {
  Tensor output;  ///< (T, N, directions * hidden)
  Tensor state;   ///< (layers * directions, N, hidden)
  Tensor cell;    ///< Like `state` for an LSTM, else not defined.
};

/// The length of rnn()'s `parameters` for inputs with this many features.
std::int64_t rnn_parameter_count(std::int64_t features, const RnnOptions& options);

/// Runs over `x` (T, N, features), from `state` and `cell`, which are zeros if not defined.
///
/// `parameters` is one vector: for each layer and direction the input matrix and the hidden matrix,
/// each of gates * hidden rows; then in the same order each input bias and hidden bias.
RnnResult rnn(const Tensor& x, const Tensor& parameters, const Tensor& state, const Tensor& cell,
              const RnnOptions& options);

}  // namespace oprt
