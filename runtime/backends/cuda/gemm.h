// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "ops/matmul.h"

namespace oprt::cuda {

/// C = A * B, `count` times, in BLAS's column-major terms: C is m by n, and k terms make an
/// element. Read by columns, a row-major matrix is its transpose, so A is our second factor, and B
/// our first.
struct Gemm {
  struct Matrices {
    Index start;
    Index leading;  ///< From column to column, as it is stored.
    Index stride;   ///< From matrix to matrix.
    bool transpose = false;
  };

  Index m;
  Index n;
  Index k;
  Index count;
  Matrices a;
  Matrices b;
  Matrices c;
};

/// As few as the broadcasting allows.
std::vector<Gemm> plan_products(const ops::MatmulGeometry& g);

}  // namespace oprt::cuda
