// SPDX-License-Identifier: Apache-2.0
#include "options/blas/columns.h"

#include <algorithm>

namespace oprt::blas {
namespace {

constexpr Index cached_floats = Index{1} << 17U;
// A narrow tile would spend its time on reading the weights again, so long filters get more room.
constexpr Index least_useful_width = 256;
constexpr Index most_floats = Index{1} << 24U;

Index tile_width(Index filter_size, Index area) {
  const Index least = std::clamp<Index>(most_floats / filter_size, 1, least_useful_width);
  const Index widest = std::max(cached_floats / filter_size, least);
  const Index tiles = (area + widest - 1) / widest;
  return (area + tiles - 1) / tiles;
}

/// Whether the image is its own im2col matrix.
bool is_pointwise(const ops::Windows& g) {
  return std::ranges::all_of(std::array{g.depth, g.rows, g.columns}, [](const ops::Slide& s) {
    return s.window == 1 && s.stride == 1 && s.padding == 0 && s.output == s.input;
  });
}

/// The first output whose `tap` reads `position` or beyond.
Index first_reaching(const ops::Slide& slide, Index tap, Index position) {
  return (std::max<Index>(position - slide.source(0, tap), 0) + slide.stride - 1) / slide.stride;
}

/// Calls `visit(cell, pixel, length)` for each stretch of a row of the matrix that is no padding.
/// Its pixels are `g.columns.stride` apart.
template <class Visit>
void for_each_stretch(const ops::ConvolutionGeometry& g, const Tile& tile, const Visit& visit) {
  const Index width = g.columns.output;
  const Index channels = g.channels_per_group();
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

Tiling::Tiling(const ops::ConvolutionGeometry& g)
    : area_(g.output_area()), width_(tile_width(g.filter_size(), area_)) {}

Tile Tiling::operator[](Index number) const {
  return {number * width_, std::min(width_, area_ - number * width_)};
}

Columns::Columns(const ops::ConvolutionGeometry& g)
    : g_(&g), values_(g.filter_size() * Tiling(g).width() * sizeof(float)) {}

Factor Columns::gather(const float* image, const Tile& tile) {
  if (is_pointwise(*g_)) return {image + tile.first, g_->input_area()};
  auto* const values = values_.get<float>();
  const Index stride = g_->columns.stride;
  std::fill_n(values, g_->filter_size() * tile.count, 0.0F);
  for_each_stretch(*g_, tile, [&](Index cell, Index pixel, Index length) {
    if (stride == 1) {
      std::copy_n(image + pixel, length, values + cell);
    } else {
      for (Index i = 0; i < length; ++i) values[cell + i] = image[pixel + i * stride];
    }
  });
  return {values, tile.count};
}

void Columns::scatter(float* image, const Tile& tile) const {
  const auto* const values = values_.get<float>();
  const Index stride = g_->columns.stride;
  for_each_stretch(*g_, tile, [&](Index cell, Index pixel, Index length) {
    for (Index i = 0; i < length; ++i) image[pixel + i * stride] += values[cell + i];
  });
}

}  // namespace oprt::blas
