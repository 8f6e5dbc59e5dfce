// SPDX-License-Identifier: Apache-2.0
#include "backends/native/runs.h"

#include "backends/native/kernels.h"

namespace oprt::native {

OPRT_VECTORISED RunSums sum_run(const float* a, float a_centre, const float* x, float x_centre,
                                Index count) {
  double plain = 0;
  double products = 0;
#pragma omp simd reduction(+ : plain, products)
  for (Index i = 0; i < count; ++i) {
    const double value = static_cast<double>(a[i]) - a_centre;
    plain += value;
    products += value * (static_cast<double>(x[i]) - x_centre);
  }
  return {plain, products};
}

OPRT_VECTORISED void map_run(const float* x, const Line& line, float* y, Index count) {
  const Line f = line;
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] = (x[i] - f.centre) * f.slope + f.offset;
}

OPRT_VECTORISED void map_run(const float* x, const Line& line, const float* a, float factor,
                             float* y, Index count) {
  const Line f = line;
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] = (x[i] - f.centre) * f.slope + f.offset + factor * a[i];
}

OPRT_VECTORISED void add_run(const float* a, float* y, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] += a[i];
}

OPRT_VECTORISED void add_products(const float* a, const float* b, float* y, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] += a[i] * b[i];
}

}  // namespace oprt::native
