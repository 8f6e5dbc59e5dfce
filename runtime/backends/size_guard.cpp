// SPDX-License-Identifier: Apache-2.0
#include "backends/size_guard.h"

#include <algorithm>
#include <cstdint>

namespace oprt {

bool fits_32_bits(const Call& call) {
  const auto fits = [](const auto& tensor) { return tensor->storage.bytes() <= INT32_MAX; };
  return std::ranges::all_of(call.inputs, fits) && std::ranges::all_of(call.outputs, fits);
}

bool fits_32_bits(const ops::Windows& windows) {
  // Libraries multiply these by one another and by channel counts.
  constexpr Index limit = 1 << 12;
  const auto fits = [](const ops::Slide& slide) {
    return slide.input <= INT32_MAX / 2 && slide.window <= limit && slide.stride <= limit &&
           slide.padding <= limit && slide.padding_end <= limit && slide.dilation <= limit;
  };
  return fits(windows.depth) && fits(windows.rows) && fits(windows.columns);
}

}  // namespace oprt
