// SPDX-License-Identifier: Apache-2.0
#include "ops/positions.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

void throw_bad_index(double index, Index length) {
  // The shortest text of a double may have an exponent, which is no way to write an index.
  const bool is_whole = std::fabs(index) < 0x1p53 && index == std::trunc(index);
  throw Error(concat("index ", is_whole ? to_text(static_cast<Index>(index)) : to_text(index),
                     " is out of range for an axis of length ", length));
}

}  // namespace oprt::ops
