// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "backends/size_guard.h"
#include "core/parallel.h"
#include "options/blas/gemm.h"
#include "options/blas/kernels.h"

namespace oprt::blas {
namespace {

/// The third input, if there is one, is a bias for each column.
bool multiply_all(const ops::MatmulGeometry& g, const Call& call) {
  if (!call.is_float32() || !fits_32_bits(call)) return false;
  const float* const a = call.input(0).data();
  const float* const b = call.input(1).data();
  const auto bias = call.inputs.size() > 2 ? call.input(2) : std::span<const float>();
  float* const y = call.output().data();
  parallel_for(g.matrices, product_cost(g.rows, g.columns, g.terms), [&](Index begin, Index end) {
    for (Index m = begin; m < end; ++m) {
      float* const result = y + m * g.rows * g.columns;
      for (Index row = 0; row < g.rows && !bias.empty(); ++row) {
        std::ranges::copy(bias, result + row * g.columns);
      }
      multiply(
          g.rows, g.columns, g.terms,
          {a + g.a_matrix(m) * g.rows * g.terms, g.transpose_a ? g.rows : g.terms, g.transpose_a},
          {b + g.b_matrix(m) * g.terms * g.columns, g.transpose_b ? g.terms : g.columns,
           g.transpose_b},
          {result, g.columns, !bias.empty()});
    }
  });
  return true;
}

}  // namespace

bool matmul(const ops::Matmul& op, const Call& call) {
  return multiply_all(op.geometry(call), call);
}

bool fully_connected(const ops::FullyConnected& /*op*/, const Call& call) {
  return multiply_all(ops::FullyConnected::geometry(call), call);
}

}  // namespace oprt::blas
