// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/gemm.h"

namespace oprt::cuda {

std::vector<Gemm> plan_products(const ops::MatmulGeometry& g) {
  const bool is_regular = g.a_matrix.rank <= 1 && g.b_matrix.rank <= 1;
  const Index count = is_regular ? g.matrices : 1;
  const auto factor = [&](const ops::Strides& number, Index first, Index size, Index leading,
                          bool transpose) {
    const Index step = count > 1 ? number(1) - number(0) : 0;
    return Gemm::Matrices{number(first) * size, leading, step * size, transpose};
  };
  std::vector<Gemm> products;
  for (Index first = 0; first < g.matrices; first += count) {
    products.push_back({.m = g.columns,
                        .n = g.rows,
                        .k = g.terms,
                        .count = count,
                        .a = factor(g.b_matrix, first, g.terms * g.columns,
                                    g.transpose_b ? g.terms : g.columns, g.transpose_b),
                        .b = factor(g.a_matrix, first, g.rows * g.terms,
                                    g.transpose_a ? g.rows : g.terms, g.transpose_a),
                        .c = {first * g.rows * g.columns, g.columns, g.rows * g.columns}});
  }
  return products;
}

}  // namespace oprt::cuda
