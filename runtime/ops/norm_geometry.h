// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/axis_split.h"
#include "ops/rounding.h"

// Batch, layer, group and instance norm differ only in which elements share a mean and a variance.
// Such elements are a set. Those that share a gamma and a beta are a channel.

namespace oprt::ops {

enum class NormSets {
  channels,  ///< Each channel, across the batch.
  lines,     ///< Each line along the channel axis.
  groups,    ///< Each group of neighbouring channels of each sample.
};

/// The visit functions call `visit(element, channel, set)`, in the order of memory.
struct NormGeometry {
  AxisSplit split;  ///< Around the channel axis.
  NormSets kind;
  Index groups = 1;
  Index group_size = 1;  ///< In channels.

  OPRT_PORTABLE Index sets() const {
    if (kind == NormSets::channels) return split.length;
    return split.outer * (kind == NormSets::lines ? split.inner : groups);
  }

  OPRT_PORTABLE Index set_size() const {
    if (kind == NormSets::lines) return split.length;
    return (kind == NormSets::channels ? split.outer : group_size) * split.inner;
  }

  OPRT_PORTABLE Index first_element(Index set) const {
    if (kind == NormSets::lines) return split.start(set);
    return set * (kind == NormSets::channels ? split.inner : set_size());
  }

  /// The inner positions from `begin` to `end` of one channel at one outer position.
  template <class Visit>
  OPRT_PORTABLE void visit_run(Index outer, Index channel, Index begin, Index end,
                               const Visit& visit) const {
    const Index start = (outer * split.length + channel) * split.inner;
    const Index step = kind == NormSets::lines ? 1 : 0;
    Index set = channel;
    if (kind == NormSets::lines) set = outer * split.inner;
    if (kind == NormSets::groups) set = outer * groups + channel / group_size;
    for (Index k = begin; k < end; ++k) visit(start + k, channel, set + k * step);
  }

  template <class Visit>
  OPRT_PORTABLE void visit_elements(Index begin, Index end, const Visit& visit) const {
    Index k = begin % split.inner;
    Index channel = begin / split.inner % split.length;
    Index outer = begin / split.inner / split.length;
    for (Index left = end - begin; left > 0; k = 0) {
      const Index count = left < split.inner - k ? left : split.inner - k;
      visit_run(outer, channel, k, k + count, visit);
      left -= count;
      if (++channel == split.length) {
        channel = 0;
        ++outer;
      }
    }
  }

  /// For lines and groups.
  template <class Visit>
  OPRT_PORTABLE void visit_set(Index set, const Visit& visit) const {
    const Index first = first_element(set);
    if (kind == NormSets::lines) {
      for (Index c = 0; c < split.length; ++c) visit(first + c * split.inner, c, set);
    } else if (set_size() > 0) {
      visit_elements(first, first + set_size(), visit);
    }
  }
};

struct SumPair {
  Sum first;
  Sum second;

  OPRT_PORTABLE void add(double to_first, double to_second) {
    first.add(to_first);
    second.add(to_second);
  }

  OPRT_PORTABLE void merge(const SumPair& other) {
    first = merged(first, other.first);
    second = merged(second, other.second);
  }

  OPRT_PORTABLE static Sum merged(const Sum& a, const Sum& b) {
    return {a.value + b.value, a.magnitude + b.magnitude, a.terms + b.terms};
  }
};

/// Calls `visit(element, channel, set)` for every element.
template <class Run, class Visit>
void for_each_element(Run& run, const NormGeometry& g, const Visit& visit) {
  constexpr Index chunk = 64;  // Shares the divisions that find an element's place.
  const Index count = g.split.elements();
  run.for_each((count + chunk - 1) / chunk, 10 * chunk, [=] OPRT_PORTABLE(Index i) {
    g.visit_elements(i * chunk, count - i * chunk < chunk ? count : (i + 1) * chunk, visit);
  });
}

/// Calls `add(sums, element, channel, set)` for every element, then `finish(channel, sums)`.
///
/// A task takes few enough rows that its cache lines are still there for the next channel's task.
/// Blocks of rows take turns at a limited number of slots, so scratch does not grow with the batch.
template <class Run, class Add, class Finish>
void sum_channels(Run& run, const NormGeometry& g, const Add& add, const Finish& finish) {
  const Index channels = g.split.length;
  const Index outer = g.split.elements() == 0 ? 0 : g.split.outer;
  const Index rows = 1 + 255 / (g.split.inner + 1);
  const Index blocks = (outer + rows - 1) / rows;
  const Index most_slots = 1 + 16384 / (channels + 1);
  const Index slots = blocks < most_slots ? blocks : most_slots;
  auto* const partial = run.template scratch<SumPair>(slots * channels);
  for (Index block = 0; block < blocks; block += slots) {
    run.for_each(slots * channels, 10 * rows * g.split.inner, [=] OPRT_PORTABLE(Index task) {
      SumPair sums = block == 0 ? SumPair{} : partial[task];
      const Index channel = task % channels;
      const Index first = (block + task / channels) * rows;
      for (Index row = first; row < first + rows && row < outer; ++row) {
        g.visit_run(row, channel, 0, g.split.inner,
                    [&](Index i, Index c, Index set) { add(sums, i, c, set); });
      }
      partial[task] = sums;
    });
  }
  run.for_each(channels, 40 + 6 * slots, [=] OPRT_PORTABLE(Index channel) {
    SumPair sums;
    for (Index slot = 0; slot < slots; ++slot) sums.merge(partial[slot * channels + channel]);
    finish(channel, sums);
  });
}

/// The same for sets.
template <class Run, class Add, class Finish>
void sum_sets(Run& run, const NormGeometry& g, const Add& add, const Finish& finish) {
  if (g.kind == NormSets::channels) {
    sum_channels(run, g, add, finish);
    return;
  }
  run.for_each(g.sets(), 40 + 10 * g.set_size(), [=] OPRT_PORTABLE(Index set) {
    SumPair sums;
    g.visit_set(set, [&](Index i, Index c, Index /*set*/) { add(sums, i, c, set); });
    finish(set, sums);
  });
}

}  // namespace oprt::ops
