// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/portable.h"

namespace oprt::blas {

/// A row-major matrix inside a larger one.
struct Factor {
  const float* data;
  Index row_step;  ///< As it is stored.
  bool transpose = false;
};

struct Result {
  float* data;
  Index row_step;
  bool accumulate = false;  ///< Add to what it holds.
};

/// result (rows, columns) = a (rows, terms) times b (terms, columns). Every size fits 32 bits.
/// OpenBLAS shares the work between threads, unless the caller is one of a parallel_for's.
void multiply(Index rows, Index columns, Index terms, const Factor& a, const Factor& b,
              const Result& result);

/// For parallel_for. A vector instruction does many multiplications.
inline Index product_cost(Index rows, Index columns, Index terms) {
  return rows * columns * (terms / 8 + 1);
}

}  // namespace oprt::blas
