// SPDX-License-Identifier: Apache-2.0
#include "onnx/importers/window.h"

#include <algorithm>

#include "onnx/importers/tensors.h"
#include "oprt/ops/convolution.h"

namespace oprt::onnx {
namespace {

using ops::checked_product;
using ops::checked_sum;

enum class AutoPad { given, valid, same_upper, same_lower };

/// Each list has a value for each spatial axis.
struct Geometry {
  PerAxis image;
  PerAxis window;
  PerAxis stride;
  PerAxis dilation;
  PerAxis before;
  PerAxis after;
  AutoPad auto_pad;

  bool is_same() const {
    return auto_pad == AutoPad::same_upper || auto_pad == AutoPad::same_lower;
  }

  /// The length that `count` windows cover.
  Index covered(std::size_t axis, Index count) const {
    return checked_sum(checked_product(count - 1, stride[axis]),
                       checked_sum(checked_product(window[axis] - 1, dilation[axis]), 1));
  }

  void share_padding(std::size_t axis, Index total) {
    total = std::max<Index>(total, 0);
    before[axis] = auto_pad == AutoPad::same_upper ? total / 2 : total - total / 2;
    after[axis] = total - before[axis];
  }
};

Integers per_axis(const Node& node, std::string_view name, std::size_t count, Index least) {
  Integers values = node.integers(name);
  if (values.empty()) values.resize(count, least);
  require_count(name, values, count);
  for (const Index value : values) ops::require_at_least(name, value, least);
  return values;
}

PerAxis spatial_lengths(std::string_view name, const Tensor& x) {
  require_rank(name, x, 3);
  if (rank_of(x) > 5) refuse(concat(name, " ", x.shape(), ", with over 3 spatial axes,"));
  return {x.shape().begin() + 2, x.shape().end()};
}

Geometry read_geometry(const Node& node, const Tensor& x, const PerAxis& window) {
  const PerAxis image = spatial_lengths("the input", x);
  require_count("the kernel's shape", window, image.size());
  for (const Index length : window) ops::require_at_least("the kernel's shape", length, 1);
  if (node.has("kernel_shape") && node.integers("kernel_shape") != window) {
    throw Error(concat("kernel_shape is ", node.integers("kernel_shape"), ", but the weights have ",
                       window));
  }
  const auto auto_pad = node.choice<AutoPad>("auto_pad", {{"NOTSET", AutoPad::given},
                                                          {"", AutoPad::given},
                                                          {"VALID", AutoPad::valid},
                                                          {"SAME_UPPER", AutoPad::same_upper},
                                                          {"SAME_LOWER", AutoPad::same_lower}});
  // ONNX lists every axis's start, and then every axis's end.
  const Integers pads = auto_pad == AutoPad::given ? per_axis(node, "pads", 2 * image.size(), 0)
                                                   : Integers(2 * image.size());
  const auto middle = pads.begin() + std::ssize(image);
  return {.image = image,
          .window = window,
          .stride = per_axis(node, "strides", image.size(), 1),
          .dilation = per_axis(node, "dilations", image.size(), 1),
          .before = {pads.begin(), middle},
          .after = {middle, pads.end()},
          .auto_pad = auto_pad};
}

/// For windows that slide over the input. "Same" padding gives one for each stride begun.
Geometry sliding_geometry(const Node& node, const Tensor& x, const PerAxis& window) {
  Geometry geometry = read_geometry(node, x, window);
  for (std::size_t axis = 0; geometry.is_same() && axis < window.size(); ++axis) {
    const Index length = geometry.image[axis];
    geometry.share_padding(
        axis, geometry.covered(axis, (length - 1) / geometry.stride[axis] + 1) - length);
  }
  return geometry;
}

Tensors convolve_inputs(const Node& node) {
  return {convolve(node, node.input(0), node.input(1), node.optional_input(2))};
}

Tensors convolve_transposed(const Node& node) {
  Geometry geometry =
      read_geometry(node, node.input(0), spatial_lengths("the weight", node.input(1)));
  const std::size_t axes = geometry.image.size();
  PerAxis added = per_axis(node, "output_padding", axes, 0);
  const bool has_shape = node.has("output_shape");
  const PerAxis shape = per_axis(node, "output_shape", axes, 1);
  for (std::size_t axis = 0; (has_shape || geometry.is_same()) && axis < axes; ++axis) {
    const Index length = geometry.image[axis];
    const Index wanted = has_shape ? shape[axis] : checked_product(length, geometry.stride[axis]);
    const Index surplus =
        checked_sum(checked_sum(geometry.covered(axis, length), added[axis]), -wanted);
    geometry.share_padding(axis, surplus);
    if (surplus < 0) added[axis] = checked_sum(added[axis], checked_product(surplus, -1));
  }
  return {transposed_convolution(node.input(0), node.input(1), node.optional_input(2),
                                 {.stride = geometry.stride,
                                  .padding = geometry.before,
                                  .dilation = geometry.dilation,
                                  .groups = node.integer("group", 1),
                                  .padding_end = geometry.after,
                                  .output_padding = added})};
}

template <PoolingKind kind>
Tensors pool(const Node& node) {
  if (node.wants_output(1)) refuse("output Indices");
  const Tensor x = node.input(0);
  const Geometry geometry = sliding_geometry(node, x, node.integers("kernel_shape"));
  const Tensor floating = size_of(x.dtype()) == 1 ? as_type(x, DType::float32) : x;
  const Tensor y = pooling(floating, {.kind = kind,
                                      .window = geometry.window,
                                      .stride = geometry.stride,
                                      .padding = geometry.before,
                                      .count_padding = node.flag("count_include_pad"),
                                      .dilation = geometry.dilation,
                                      .padding_end = geometry.after,
                                      .ceil = node.flag("ceil_mode")});
  return {as_type(y, x.dtype())};
}

template <PoolingKind kind>
Tensors pool_globally(const Node& node) {
  spatial_lengths("the input", node.input(0));
  return {pooling(node.input(0), {.kind = kind, .global = true})};
}

constexpr auto table = std::to_array<Importer>({
    {"AveragePool", pool<PoolingKind::average>, 1,
     "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides"},
    {"Conv", convolve_inputs, 3, convolution_attributes},
    {"ConvTranspose", convolve_transposed, 3,
     "auto_pad dilations group kernel_shape output_padding output_shape pads strides"},
    {"GlobalAveragePool", pool_globally<PoolingKind::average>},
    {"GlobalMaxPool", pool_globally<PoolingKind::max>},
    {"MaxPool", pool<PoolingKind::max>, 1,
     "auto_pad ceil_mode dilations kernel_shape pads storage_order strides"},
});

}  // namespace

Tensor convolve(const Node& node, const Tensor& x, const Tensor& weight, const Tensor& bias) {
  const Geometry geometry = sliding_geometry(node, x, spatial_lengths("the weight", weight));
  return convolution(x, weight, bias,
                     {.stride = geometry.stride,
                      .padding = geometry.before,
                      .dilation = geometry.dilation,
                      .groups = node.integer("group", 1),
                      .padding_end = geometry.after});
}

Importers window_importers() {
  return table;
}

}  // namespace oprt::onnx
