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
  native::gather_windows(*g_, g_->channels_per_group(), tile, image, values_.get<float>());
  return {values_.get<float>(), tile.count};
}

void Columns::scatter(float* image, const Tile& tile) const {
  native::scatter_windows(*g_, g_->channels_per_group(), tile, values_.get<float>(), image);
}

}  // namespace oprt::blas
