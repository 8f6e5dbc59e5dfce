// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/portable.h"

namespace oprt::ops {

/// Keeps the best `capacity` of the items that it is offered, in the caller's memory. `Before` is a
/// strict total order, best first. The standard heap functions do not run on a GPU.
template <class Before>
class Shortlist {
 public:
  OPRT_PORTABLE Shortlist(Index* items, Index capacity, const Before& before)
      : items_(items), capacity_(capacity), before_(before) {}

  OPRT_PORTABLE void offer(Index item) {
    if (size_ < capacity_) {
      rise(item, size_++);
    } else if (size_ > 0 && before_(item, items_[0])) {
      sink(item, size_);
    }
  }

  /// Leaves the items best first, and gives their number. Nothing may be offered afterwards.
  OPRT_PORTABLE Index sort() {
    for (Index end = size_ - 1; end > 0; --end) {
      const Index item = items_[end];
      items_[end] = items_[0];
      sink(item, end);
    }
    return size_;
  }

 private:
  OPRT_PORTABLE void rise(Index item, Index hole) {
    for (; hole > 0 && before_(items_[(hole - 1) / 2], item); hole = (hole - 1) / 2) {
      items_[hole] = items_[(hole - 1) / 2];
    }
    items_[hole] = item;
  }

  /// Puts `item` in place of the worst of the first `size`.
  OPRT_PORTABLE void sink(Index item, Index size) {
    Index hole = 0;
    for (Index child = 1; child < size; hole = child, child = 2 * child + 1) {
      if (child + 1 < size && before_(items_[child], items_[child + 1])) ++child;
      if (!before_(item, items_[child])) break;
      items_[hole] = items_[child];
    }
    items_[hole] = item;
  }

  Index* items_;  ///< Until sorted, a heap with the worst at its root.
  Index capacity_;
  Index size_ = 0;
  Before before_;
};

}  // namespace oprt::ops
