// SPDX-License-Identifier: Apache-2.0
#include "backends/native/stretches.h"

#include "backends/native/runs.h"

namespace oprt::native {
namespace {

/// The first output whose `tap` reads `position` or beyond.
Index first_reaching(const ops::Slide& slide, Index tap, Index position) {
  const Index distance = position - slide.source(0, tap);
  return distance <= 0 ? 0 : (distance - 1) / slide.stride + 1;
}

/// Calls `visit(cell, pixel, length)` for each stretch of a row of the matrix that is no padding.
/// Its pixels are `g.columns.stride` apart.
template <class Visit>
void for_each_stretch(const ops::Windows& g, Index channels, const Tile& tile, const Visit& visit) {
  const Index width = g.columns.output;
  for (Index t = 0; t < g.taps(); ++t) {
    const auto tap = g.tap_point(t);
    const Index left = first_reaching(g.columns, tap.column, 0);
    const Index right = std::min(first_reaching(g.columns, tap.column, g.columns.input), width);
    for (Index line = tile.first / width * width; line < tile.first + tile.count; line += width) {
      const Index begin = std::max(line + left, tile.first);
      const Index end = std::min(line + right, tile.first + tile.count);
      const Index pixel = begin < end ? g.source(g.output_point(begin), tap) : -1;
      for (Index c = 0; c < channels && pixel >= 0; ++c) {
        visit((c * g.taps() + t) * tile.count + begin - tile.first, c * g.input_area() + pixel,
              end - begin);
      }
    }
  }
}

}  // namespace

void gather_windows(const ops::Windows& g, Index channels, const Tile& tile, const float* image,
                    float* matrix) {
  const Index stride = g.columns.stride;
  std::fill_n(matrix, channels * g.taps() * tile.count, 0.0F);
  for_each_stretch(g, channels, tile, [&](Index cell, Index pixel, Index length) {
    if (stride == 1) {
      std::copy_n(image + pixel, length, matrix + cell);
    } else {
      for (Index i = 0; i < length; ++i) matrix[cell + i] = image[pixel + i * stride];
    }
  });
}

void scatter_windows(const ops::Windows& g, Index channels, const Tile& tile, const float* matrix,
                     float* image) {
  const Index stride = g.columns.stride;
  for_each_stretch(g, channels, tile, [&](Index cell, Index pixel, Index length) {
    if (stride == 1) {
      add_run(matrix + cell, image + pixel, length);
    } else {
      for (Index i = 0; i < length; ++i) image[pixel + i * stride] += matrix[cell + i];
    }
  });
}

}  // namespace oprt::native
