// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cmath>

#include "dispatch/host_run.h"

namespace oprt::ops {

/// Where a position or an index is expected, but there is none.
inline constexpr Index nowhere = -1;

/// What becomes of an index that is not between 0 and the length of its axis.
enum class Bounds {
  check,  ///< A negative one counts from the end, and any other is an Error.
  clamp,
};

[[noreturn]] void throw_bad_index(double index, Index length);

/// The values of input `which`, as positions on an axis of `length`.
template <class Run>
const Index* read_positions(Run& run, std::size_t which, Index length, Bounds bounds) {
  const Index count = run.call().input_shape(which).elements();
  const Reader indices = run.input(which);
  auto* const positions = run.template scratch<Index>(count);
  const Alarm alarm = run.alarm();
  run.for_each(count, 8, [=] OPRT_PORTABLE(Index i) {
    Index at = indices.integer(i);
    if (bounds == Bounds::clamp) {
      at = at < length ? at : length - 1;
      at = at > 0 ? at : 0;
    } else if (std::isnan(indices[i])) {
      at = length;
    } else if (at < 0) {
      at += length;
    }
    if (at < 0 || at >= length) alarm.raise(indices[i]);
    positions[i] = at;
  });
  if (const auto bad = run.raised()) throw_bad_index(*bad, length);
  return positions;
}

/// For each target, a list of the sources that go there, last first. With these a scatter becomes a
/// gather, which is linear in the work, needs no atomics, and always adds in one order.
struct Chains {
  Index* last;      ///< For each target.
  Index* previous;  ///< For each source.

  OPRT_PORTABLE void link(Index source, Index target) const {
    previous[source] = last[target];
    last[target] = source;
  }
};

template <class Run>
Chains empty_chains(Run& run, Index sources, Index targets) {
  const Chains chains{run.template scratch<Index>(targets), run.template scratch<Index>(sources)};
  run.for_each(targets, 1, [=] OPRT_PORTABLE(Index i) { chains.last[i] = nowhere; });
  return chains;
}

}  // namespace oprt::ops
