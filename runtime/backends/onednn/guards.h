// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/call.h"

namespace oprt::onednn {

/// Whether every tensor is float32, and small enough for oneDNN.
bool takes_floats(const Call& call);

/// The same, but int8 and uint8 will do too.
bool takes_floats_or_bytes(const Call& call);

/// Whether row-major planes of this many elements are normalised more quickly by our own kernels.
inline bool are_long_planes(Index size) {
  return size >= 1024;
}

/// Short of the largest float32, with which oneDNN starts a search for a maximum.
inline constexpr float ordinary_limit = 3.4e38F;

/// Whether no value of a float32 tensor is NaN, or larger in magnitude than `limit`. oneDNN's
/// maxima drop NaN, and its exponentials clamp their argument, where the reference does neither.
bool is_within(TensorData& tensor, float limit = ordinary_limit);

/// Whether no magnitude in a float32 tensor is at least `low` and below `high`.
bool is_outside(TensorData& tensor, float low, float high);

}  // namespace oprt::onednn
