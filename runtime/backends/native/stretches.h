// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>

#include "ops/windows.h"

// Between images and their im2col matrix, which has a row for each channel and tap.
namespace oprt::native {

/// Consecutive output positions: the columns of the matrix.
struct Tile {
  Index first;
  Index count;
};

/// Sets `matrix` to the windows of `channels` planes of `image`.
void gather_windows(const ops::Windows& g, Index channels, const Tile& tile, const float* image,
                    float* matrix);

/// Its adjoint, which adds to `image`.
void scatter_windows(const ops::Windows& g, Index channels, const Tile& tile, const float* matrix,
                     float* image);

}  // namespace oprt::native
