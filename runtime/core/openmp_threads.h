// SPDX-License-Identifier: Apache-2.0
#pragma once

// oneDNN and BLAS bring OpenMP along, whether or not oprt was built with it. Without it these are
// null.
extern "C" [[gnu::weak]] int omp_get_max_threads();
extern "C" [[gnu::weak]] void omp_set_num_threads(int count);

namespace oprt {

/// Sets how many threads OpenMP gives the calling thread, unless `threads` is 0. Gives the number
/// before, which is 1 without OpenMP.
inline int exchange_openmp_threads(int threads) {
  if (!omp_get_max_threads) return 1;
  const int before = omp_get_max_threads();
  if (threads > 0 && threads != before) omp_set_num_threads(threads);
  return before;
}

}  // namespace oprt
