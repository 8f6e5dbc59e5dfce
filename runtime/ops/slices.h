// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/axis_split.h"
#include "ops/positions.h"
#include "ops/rounding.h"
#include "ops/walk.h"

// Picking whole slices along an axis, and its adjoint: what take, embedding and pad come to.

namespace oprt::ops {

struct Picks {
  AxisSplit from;
  Index count;
  const Index* positions;  ///< On the axis of `from`, or nowhere.
};

/// Calls `visit(i, outer, position on the axis, inner)` for each element i of a chunk of `g`.
template <class Visit>
OPRT_PORTABLE void walk_slices(const AxisSplit& g, Index chunk, const Visit& visit) {
  const Index begin = Chunks::begin(chunk);
  const Index end = Chunks{g.elements()}.end(chunk);
  Index inner = begin % g.inner;
  Index at = begin / g.inner % g.length;
  Index outer = begin / g.inner / g.length;
  for (Index i = begin; i < end; ++i) {
    visit(i, outer, at, inner);
    if (++inner < g.inner) continue;
    inner = 0;
    if (++at < g.length) continue;
    at = 0;
    ++outer;
  }
}

/// Writes the picked slices of `x` to `y`, and `fill` for those picked from nowhere.
template <class Run>
void pick_slices(Run& run, const Picks& picks, Reader x, Writer y, double fill = 0) {
  const AxisSplit g{picks.from.outer, picks.count, picks.from.inner};
  run.for_each(Chunks{g.elements()}.count(), 4 * Chunks::length, [=] OPRT_PORTABLE(Index chunk) {
    walk_slices(g, chunk, [&](Index i, Index outer, Index pick, Index inner) {
      if (const Index at = picks.positions[pick]; at == nowhere) {
        y.set(i, fill);
      } else {
        y.copy(i, x, (outer * picks.from.length + at) * g.inner + inner);
      }
    });
  });
}

/// Gives each slice of `dx` the sum of the slices of `dy` that were picked from it.
template <class Run>
void sum_picked_slices(Run& run, const Picks& picks, Reader dy, Writer dx) {
  const AxisSplit g = picks.from;
  const Chains chains = empty_chains(run, picks.count, g.length);
  run.for_each(1, picks.count, [=] OPRT_PORTABLE(Index /*only*/) {
    for (Index pick = 0; pick < picks.count; ++pick) {
      if (picks.positions[pick] != nowhere) chains.link(pick, picks.positions[pick]);
    }
  });
  const Index cost = 4 * Chunks::length * (1 + picks.count / g.length);
  run.for_each(Chunks{g.elements()}.count(), cost, [=] OPRT_PORTABLE(Index chunk) {
    walk_slices(g, chunk, [&](Index i, Index outer, Index at, Index inner) {
      Sum sum;
      for (Index pick = chains.last[at]; pick != nowhere; pick = chains.previous[pick]) {
        sum.add(dy[(outer * picks.count + pick) * g.inner + inner]);
      }
      dx.set(i, sum.value, dx.tolerances ? sum.tolerance() : 0);
    });
  });
}

}  // namespace oprt::ops
