// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <array>

#include "core/elements.h"
#include "ops/strides.h"

// Loops over Strides that divide once for a chunk of positions, rather than once for each.

namespace oprt::ops {

/// The positions below `total`, cut up so that one long axis spreads over threads.
struct Chunks {
  static constexpr Index length = 1024;
  Index total;

  OPRT_PORTABLE Index count() const { return total / length + (total % length == 0 ? 0 : 1); }
  OPRT_PORTABLE static Index begin(Index chunk) { return chunk * length; }
  OPRT_PORTABLE Index end(Index chunk) const {
    return total - begin(chunk) < length ? total : begin(chunk) + length;
  }
};

/// Calls `visit(i, strides(i))` for each i from `begin` up to `end`, in order.
template <class Visit>
OPRT_PORTABLE void walk(const Strides& strides, Index begin, Index end, const Visit& visit) {
  if (begin >= end) return;
  if (strides.rank == 0) {
    visit(begin, strides.start);
    return;
  }
  const int last = strides.rank - 1;
  std::array<Index, Shape::max_rank> at{};
  Index row = strides.start;
  for (Index axis = last, rest = begin; rest > 0; rest /= strides.lengths[axis--]) {
    at[axis] = rest % strides.lengths[axis];
    if (axis < last) row += at[axis] * strides.steps[axis];
  }
  const Index length = strides.lengths[last];
  const Index step = strides.steps[last];
  for (Index i = begin, column = at[last]; i < end; column = 0) {
    const Index stop = end - i < length - column ? end : i + (length - column);
    for (Index j = row + column * step; i < stop; ++i, j += step) visit(i, j);
    for (int axis = last - 1; axis >= 0; --axis) {
      row += strides.steps[axis];
      if (++at[axis] < strides.lengths[axis]) break;
      row -= at[axis] * strides.steps[axis];
      at[axis] = 0;
    }
  }
}

/// y[i] = x[strides(i)]
template <class Run>
void copy_from_strides(Run& run, const Strides& strides, Reader x, Writer y) {
  const Chunks chunks{strides.count()};
  run.for_each(chunks.count(), 2 * Chunks::length, [=] OPRT_PORTABLE(Index chunk) {
    walk(strides, Chunks::begin(chunk), chunks.end(chunk),
         [x, y](Index i, Index j) { y.copy(i, x, j); });
  });
}

/// y[strides(i)] = x[i], for strides that reach no position twice.
template <class Run>
void copy_to_strides(Run& run, const Strides& strides, Reader x, Writer y) {
  const Chunks chunks{strides.count()};
  run.for_each(chunks.count(), 2 * Chunks::length, [=] OPRT_PORTABLE(Index chunk) {
    walk(strides, Chunks::begin(chunk), chunks.end(chunk),
         [x, y](Index i, Index j) { y.copy(j, x, i); });
  });
}

}  // namespace oprt::ops
