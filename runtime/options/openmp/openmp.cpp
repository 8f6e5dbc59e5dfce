// SPDX-License-Identifier: Apache-2.0
#include <algorithm>
#include <atomic>
#include <exception>

#include "core/parallel.h"
#include "dispatch/hooks.h"
#include "options/options.h"

// Declared here because clang-tidy cannot read GCC's omp.h.
extern "C" int omp_get_max_threads();
extern "C" int omp_in_parallel();

namespace oprt {
namespace {

// Less work than this takes no longer than waking a thread does.
constexpr double least_shared_work = 50'000;
// Several, so that the others can make up for a thread that is slow or late.
constexpr Index pieces_per_thread = 4;

}  // namespace

void parallel_for(Index count, Index cost, FunctionRef<void(Index, Index)> work) {
  if (count <= 0) return;
  const double total = static_cast<double>(count) * static_cast<double>(std::max<Index>(cost, 1));
  if (count == 1 || total < least_shared_work || omp_get_max_threads() == 1 ||
      omp_in_parallel() != 0) {
    work(0, count);
    return;
  }

  const Index pieces = std::min(count, omp_get_max_threads() * pieces_per_thread);
  const auto start_of = [&](Index piece) {
    return count / pieces * piece + std::min(piece, count % pieces);
  };
  // An exception may not leave the loop. That of the first piece is kept, as one thread would.
  std::exception_ptr error;
  std::atomic<Index> first_failed = pieces;
#pragma omp parallel for schedule(dynamic)
  for (Index piece = 0; piece < pieces; ++piece) {
    if (piece > first_failed) continue;
    try {
      reserve_signal_stack();
      work(start_of(piece), start_of(piece + 1));
    } catch (...) {
#pragma omp critical(oprt_parallel_error)
      if (piece < first_failed) {
        first_failed = piece;
        error = std::current_exception();
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

std::string openmp_version() {
  return std::to_string(_OPENMP);
}

}  // namespace oprt
