// SPDX-License-Identifier: Apache-2.0
#include "options/blas/gemm.h"

#include <cblas.h>

namespace oprt::blas {

void multiply(Index rows, Index columns, Index terms, const Factor& a, const Factor& b,
              const Result& result) {
  const auto narrow = [](Index size) { return static_cast<blasint>(size); };
  const auto order = [](const Factor& f) { return f.transpose ? CblasTrans : CblasNoTrans; };
  cblas_sgemm(CblasRowMajor, order(a), order(b), narrow(rows), narrow(columns), narrow(terms), 1,
              a.data, narrow(a.row_step), b.data, narrow(b.row_step), result.accumulate ? 1 : 0,
              result.data, narrow(result.row_step));
}

}  // namespace oprt::blas
