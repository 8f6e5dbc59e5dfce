// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "core/portable.h"
#include "oprt/shape.h"

namespace oprt::ops {

/// A shape seen as (outer, length, inner) around one of its axes. A line runs along that axis.
struct AxisSplit {
  Index outer;
  Index length;
  Index inner;

  OPRT_PORTABLE Index lines() const { return outer * inner; }
  OPRT_PORTABLE Index elements() const { return outer * length * inner; }

  /// The first element of `line`. The next ones follow in steps of `inner`.
  OPRT_PORTABLE Index start(Index line) const {
    return line / inner * length * inner + line % inner;
  }
};

/// A negative `axis` counts from the end. Throws Error if there is no such axis.
AxisSplit split_at(const Shape& shape, Index axis);

}  // namespace oprt::ops
