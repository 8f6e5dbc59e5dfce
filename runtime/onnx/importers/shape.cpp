// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/shape.h"

#include <algorithm>

#include "onnx/importers/tensors.h"

namespace oprt::onnx {
namespace {

Tensors change_shape(const Node& node) {
  const Tensor x = node.input(0);
  Integers lengths = node.list("shape", 1);
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
    if (lengths[axis] == 0 && !node.flag("allowzero")) lengths[axis] = x.shape()[axis];
  }
  return {as_shape(x, lengths)};
}

Tensors to_matrix(const Node& node) {
  return {as_matrix(node.input(0), node.integer("axis", 1))};
}

Tensors drop_axes(const Node& node) {
  return {squeeze(node.input(0), node.optional_list("axes", 1).value_or(Axes()))};
}

Tensors add_axes(const Node& node) {
  return {unsqueeze(node.input(0), node.list("axes", 1))};
}

Tensors permute(const Node& node) {
  return {transpose(node.input(0), node.integers("perm"))};
}

Tensors expand(const Node& node) {
  const Tensor x = node.input(0);
  return {broadcast_to(x, ops::broadcast_shapes(x.shape(), Shape(node.input_integers(1))))};
}

Tensors repeat(const Node& node) {
  return {tile(node.input(0), node.input_integers(1))};
}

Tensors join(const Node& node) {
  const Index axis = node.opset() < 4 ? node.integer("axis", 1) : node.integer("axis");
  return {concatenate(node.all_inputs(), axis)};
}

/// From opset 18 on, the last parts may be shorter.
Integers even_parts(const Node& node, Index length) {
  const auto count = static_cast<Index>(node.output_count());
  const Index part = length / count + (length % count == 0 ? 0 : 1);
  if (node.integer("num_outputs", count) != count ||
      (length % count != 0 && !node.has("num_outputs"))) {
    throw Error(concat("cannot split ", length, " evenly among its ", count, " outputs"));
  }
  Integers parts;
  for (Index i = 0; i < count; ++i) {
    parts.push_back(std::min(part, length));
    length -= parts.back();
  }
  return parts;
}

Tensors divide_up(const Node& node) {
  const Tensor x = node.input(0);
  const Index axis = axis_of(x, node.integer("axis", 0));
  Integers parts = node.optional_list("split", 1).value_or(Integers());
  if (parts.empty()) parts = even_parts(node, x.shape()[axis]);
  require_count("split", parts, node.output_count());
  return split(x, parts, axis);
}

Tensors cut(const Node& node) {
  const Integers starts = node.list("starts", 1);
  const Integers ends = node.list("ends", 2);
  const Axes axes = node.optional_list("axes", 3).value_or(axes_between(0, std::ssize(starts)));
  const Integers steps = node.has_input(4) ? node.input_integers(4) : Integers(starts.size(), 1);
  require_count("ends", ends, starts.size());
  require_count("axes", axes, starts.size());
  require_count("steps", steps, starts.size());
  std::vector<Range> ranges(starts.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    // Going backwards from before the first element gives that element, unlike in Python.
    const Index start =
        std::max(starts[i], -node.input(0).shape()[axis_of(node.input(0), axes[i])]);
    ranges[i] = {.axis = axes[i], .begin = start, .end = ends[i], .step = steps[i]};
  }
  return {slice(node.input(0), ranges)};
}

Tensors surround(const Node& node) {
  const Tensor x = node.input(0);
  const Integers pads = node.list(node.has("paddings") ? "paddings" : "pads", 1);
  const Axes axes = node.has_input(3) ? node.input_integers(3) : axes_between(0, rank_of(x));
  require_count("pads", pads, 2 * axes.size());
  PadOptions options{.before = Integers(rank_of(x)),
                     .after = Integers(rank_of(x)),
                     .mode = node.choice<PadMode>("mode", {{"constant", PadMode::constant},
                                                           {"edge", PadMode::edge},
                                                           {"reflect", PadMode::reflect}}),
                     .value = node.has_input(2) ? node.input(2).item() : node.number("value", 0)};
  if (x.dtype() == DType::int64 && std::abs(options.value) >= 0x1p53)
    refuse("a value from 2^53 on");
  for (std::size_t i = 0; i < axes.size(); ++i) {
    options.before[axis_of(x, axes[i])] = pads[i];
    options.after[axis_of(x, axes[i])] = pads[axes.size() + i];
  }
  return {pad(x, options)};
}

constexpr auto table = std::to_array<Importer>({
    {"Concat", join, Importer::any_number, "axis"},
    {"Expand", expand, 2},
    {"Flatten", to_matrix, 1, "axis"},
    {"Pad", surround, 4, "mode paddings pads value"},
    {"Reshape", change_shape, 2, "allowzero shape"},
    {"Slice", cut, 5, "axes ends starts"},
    {"Split", divide_up, 2, "axis num_outputs split"},
    {"Squeeze", drop_axes, 2, "axes"},
    {"Tile", repeat, 2},
    {"Transpose", permute, 1, "perm"},
    {"Unsqueeze", add_axes, 2, "axes"},
});

}  // namespace

Importers shape_importers() {
  return table;
}

}  // namespace oprt::onnx
