// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/image.h"

#include <algorithm>
#include <cmath>

#include "onnx/importers/tensors.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

Interpolation interpolation_of(const Node& node, std::string_view fallback) {
  using enum Interpolation;
  const std::string mode = node.text("mode", std::string(fallback));
  if (mode == "nearest") return nearest;
  if (mode == "linear" || mode == "bilinear") return linear;
  if (mode == "cubic" || mode == "bicubic") return cubic;
  refuse(concat("mode ", quote(mode)));
}

/// `given` is for the `axes` attribute, or for all axes. The leading axes that stay as
/// they are go, so that a back end sees an image's usual two.
template <class T>
std::vector<T> for_last_axes(const Node& node, const std::vector<T>& given,
                             const std::vector<T>& unchanged) {
  const Tensor x = node.input(0);
  const Axes axes = node.has("axes") ? node.integers("axes") : axes_between(0, rank_of(x));
  if (axes.size() != given.size()) {
    throw Error(
        concat("has ", given.size(), " scales or sizes for axes ", axes, " of ", x.shape()));
  }
  std::vector<T> all = unchanged;
  for (std::size_t i = 0; i < axes.size(); ++i) all[axis_of(x, axes[i])] = given[i];
  std::size_t first = 0;
  while (first < 2 && first + 1 < all.size() && all[first] == unchanged[first]) ++first;
  return {all.begin() + static_cast<Index>(first), all.end()};
}

std::vector<double> scales_for(const Node& node, const std::vector<double>& given) {
  const Shape shape = node.input(0).shape();
  std::vector<double> scales = for_last_axes(node, given, std::vector<double>(shape.rank(), 1));
  for (std::size_t i = 0; i < scales.size(); ++i) {
    // ONNX multiplies in float32, where 10 * 0.7 is 7; in float64 that scale gives 6.9999999.
    const auto length = static_cast<double>(shape[shape.rank() - scales.size() + i]);
    const double wanted = std::floor(static_cast<float>(length * scales[i]));
    if (wanted > length * scales[i]) scales[i] = std::nextafter(wanted / length, HUGE_VAL);
  }
  return scales;
}

/// Every type may be repeated, but only floating ones are interpolated.
Tensor resized(const Node& node, const ResizeOptions& options) {
  const DType dtype = node.input(0).dtype();
  const bool is_exact = options.interpolation == Interpolation::nearest && size_of(dtype) == 1;
  return as_type(
      resize(is_exact ? as_type(node.input(0), DType::float32) : node.floating_input(0), options),
      dtype);
}

Tensors upsample(const Node& node) {
  const std::vector<float> stored = node.numbers("scales");
  const std::vector<double> scales = stored.empty()
                                         ? node.input(1).to_doubles()
                                         : std::vector<double>(stored.begin(), stored.end());
  ResizeOptions options{.scale = scales_for(node, scales),
                        .interpolation = interpolation_of(node, "nearest"),
                        .coordinates = Coordinates::asymmetric,
                        .rounding = NearestRounding::floor};
  if (options.interpolation == Interpolation::nearest && !scales.empty() &&
      std::ranges::min(scales) < 1) {
    // Before opset 11, an axis that shrinks rounds up.
    if (std::ranges::max(scales) > 1)
      refuse("shrinking one axis and enlarging another, before opset 11,");
    options.rounding = NearestRounding::ceil;
  }
  return {resized(node, options)};
}

Tensors resample(const Node& node) {
  if (node.opset() < 11) return upsample(node);
  if (node.flag("antialias")) refuse("antialias");
  node.choice<bool>("keep_aspect_ratio_policy", {{"stretch", true}});
  ResizeOptions options{.interpolation = interpolation_of(node, "nearest"),
                        .coordinates = node.choice<Coordinates>(
                            "coordinate_transformation_mode",
                            {{"half_pixel", Coordinates::half_pixel},
                             {"pytorch_half_pixel", Coordinates::pytorch_half_pixel},
                             {"align_corners", Coordinates::align_corners},
                             {"asymmetric", Coordinates::asymmetric},
                             {"tf_half_pixel_for_nn", Coordinates::shifted_half_pixel}}),
                        .rounding = node.choice<NearestRounding>(
                            "nearest_mode", {{"round_prefer_floor", NearestRounding::half_down},
                                             {"round_prefer_ceil", NearestRounding::half_up},
                                             {"floor", NearestRounding::floor},
                                             {"ceil", NearestRounding::ceil}}),
                        .cubic_coefficient = node.number("cubic_coeff_a", -0.75F),
                        .exclude_outside = node.flag("exclude_outside")};
  if (node.has_input(3) && node.input(3).shape().elements() > 0) {
    options.size = for_last_axes(node, node.input_integers(3), lengths_of(node.input(0)));
  } else {
    options.scale = scales_for(node, node.input(2).to_doubles());
  }
  return {resized(node, options)};
}

Tensors sample(const Node& node) {
  const Tensor x = node.floating_input(0);
  if (rank_of(x) > 4) refuse(concat("GridSample of ", x.shape(), ", with over 2 spatial axes,"));
  const GridSampleOptions options{
      .interpolation = interpolation_of(node, "linear"),
      .outside = node.choice<Outside>("padding_mode", {{"zeros", Outside::zeros},
                                                       {"border", Outside::border},
                                                       {"reflection", Outside::reflection}}),
      .align_corners = node.flag("align_corners")};
  return {grid_sample(x, as_type(node.input(1), x.dtype()), options)};
}

/// Takes the channels as (first, the rest), and gives them as (the rest, first).
Tensor swap_channel_factors(const Tensor& x, Index first) {
  const Shape& shape = x.shape();
  if (shape[1] == 0) return x;
  return reshape_like(transpose(reshape(x, {shape[0], first, shape[1] / first, shape[2], shape[3]}),
                                {0, 2, 1, 3, 4}),
                      x);
}

Tensors depth_to_space(const Node& node) {
  const Tensor x = node.input(0);
  const Index block = node.integer("blocksize");
  require_rank("the input", x, 4, 4);
  ops::require_at_least("blocksize", block, 1);
  const bool is_depth_last = node.choice<bool>("mode", {{"DCR", true}, {"CRD", false}});
  return {pixel_shuffle(
      is_depth_last ? swap_channel_factors(x, ops::checked_product(block, block)) : x, block)};
}

Tensors space_to_depth(const Node& node) {
  const Tensor x = node.input(0);
  require_rank("the input", x, 4, 4);
  return {swap_channel_factors(pixel_unshuffle(x, node.integer("blocksize")), x.shape()[1])};
}

constexpr auto table = std::to_array<Importer>({
    {"DepthToSpace", depth_to_space, 1, "blocksize mode"},
    {"GridSample", sample, 2, "align_corners mode padding_mode"},
    {"Resize", resample, 4,
     "antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside "
     "extrapolation_value keep_aspect_ratio_policy mode nearest_mode"},
    {"SpaceToDepth", space_to_depth, 1, "blocksize"},
    {"Upsample", upsample, 2, "mode scales"},
});

}  // namespace

Importers image_importers() {
  return table;
}

}  // namespace oprt::onnx
