// SPDX-License-Identifier: Apache-2.0
#include "oprt/ops/index.h"

#include "onnx/importers/tensors.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

namespace oprt::onnx {
namespace {

Tensors gather(const Node& node) {
  return {take(node.input(0), node.input(1), node.integer("axis", 0))};
}

Tensors gather_elements(const Node& node) {
  return {take_along(node.input(0), node.input(1), node.integer("axis", 0))};
}

ScatterKind scatter_kind(const Node& node) {
  return node.choice<ScatterKind>("reduction",
                                  {{"none", ScatterKind::replace}, {"add", ScatterKind::add}});
}

Tensors scatter_elements(const Node& node) {
  return {scatter_along(node.input(0), node.input(1), node.input(2), node.integer("axis", 0),
                        scatter_kind(node))};
}

/// What the ...ND operators address: `data` with its indexed axes as one, and places along that.
struct Addressed {
  Tensor data;
  Tensor places;
};

Addressed address(const Tensor& data, const Tensor& indices, Index batch_axes) {
  require_rank("indices", indices, 1);
  const Index last = rank_of(indices) - 1;
  const Index depth = indices.shape()[last];
  if (batch_axes < 0 || batch_axes > last || depth < 1 || depth > rank_of(data) - batch_axes) {
    throw Error(concat("indices ", indices.shape(), " do not fit ", data.shape(), " with ",
                       batch_axes, " batch axes"));
  }
  const auto* const first = data.shape().begin();
  const Shape batch(std::span(first, batch_axes));
  ops::require_shape("the batch of indices", Shape(std::span(indices.shape().begin(), batch_axes)),
                     batch);
  Tensor places =
      aligned(as_shape(positions(batch.elements()), {batch.begin(), batch.end()}), indices, 0);
  for (Index i = 0; i < depth; ++i) {
    // Taking from 0, 1, ... checks the range of each index, and resolves negative ones.
    const Index length = first[batch_axes + i];
    const Tensor index =
        take(positions(length), slice(indices, {{.axis = last, .begin = i, .end = i + 1}}));
    places = places * Tensor::from<Index>({}, {length}) + index;
  }
  Integers lengths(first + batch_axes + depth, data.shape().end());
  lengths.insert(lengths.begin(), Shape(std::span(first, batch_axes + depth)).elements());
  return {as_shape(data, lengths), squeeze(places, {last})};
}

Tensors gather_nd(const Node& node) {
  const auto [data, places] = address(node.input(0), node.input(1), node.integer("batch_dims", 0));
  return {take(data, places)};
}

Tensors scatter_nd(const Node& node) {
  const ScatterKind kind = scatter_kind(node);
  const auto [data, places] = address(node.input(0), node.input(1), 0);
  Integers expected = lengths_of(places);
  expected.insert(expected.end(), data.shape().begin() + 1, data.shape().end());
  ops::require_shape("updates", node.input(2).shape(), Shape(expected));
  const Tensor updates = as_matrix(node.input(2), rank_of(places));
  const Tensor rows = broadcast_to(as_matrix(places, rank_of(places)), updates.shape());
  return {reshape_like(scatter_along(as_matrix(data, 1), rows, updates, 0, kind), node.input(0))};
}

Tensors mark(const Node& node) {
  const Tensor indices = as_type(node.input(0), DType::int64);
  const Index depth = as_shape(node.input(1), {}).to_integers().front();
  ops::require_at_least("depth", depth, 1);
  const Tensor values = node.input(2);
  ops::require_shape("values", values.shape(), {2});
  const Index axis = node.integer("axis", -1);
  const Tensor wrapped = where(indices < 0, indices + Tensor::from<Index>({}, {depth}), indices);
  const Tensor column = unsqueeze(wrapped, {axis});
  return {take(values, cast(equal(column, aligned(positions(depth), column, axis)), DType::int32))};
}

/// Waits for the values.
Integers places_of_nonzero(const Tensor& x) {
  const std::vector<double> values = x.to_doubles();
  Integers places;
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (values[i] != 0) places.push_back(i);
  }
  return places;
}

Tensors compress(const Node& node) {
  require_rank("condition", node.input(1), 1, 1);
  const Integers places = places_of_nonzero(node.input(1));
  const Tensor x = node.input(0);
  return {take(node.has("axis") ? x : as_shape(x, {x.shape().elements()}),
               Tensor::from({std::ssize(places)}, places), node.integer("axis", 0))};
}

Tensors nonzero(const Node& node) {
  const Tensor x = node.input(0);
  const Integers places = places_of_nonzero(x);
  const Index count = std::ssize(places);
  Integers coordinates(rank_of(x) * count);
  for (Index i = 0; i < count; ++i) {
    Index rest = places[i];
    for (Index axis = rank_of(x) - 1; axis >= 0; --axis) {
      coordinates[axis * count + i] = rest % x.shape()[axis];
      rest /= x.shape()[axis];
    }
  }
  return {Tensor::from({rank_of(x), count}, coordinates)};
}

Tensors reverse_sequence(const Node& node) {
  const Tensor x = node.input(0);
  const Index time = axis_of(x, node.integer("time_axis", 0));
  const Index batch = axis_of(x, node.integer("batch_axis", 1));
  if (time == batch) throw Error(concat("time_axis and batch_axis are both ", time));
  ops::require_shape("sequence_lens", node.input(1).shape(), {x.shape()[batch]});
  const Tensor steps = aligned(positions(x.shape()[time]), x, time);
  const Tensor lengths = aligned(node.input(1), x, batch);
  const Tensor sources = where(less(steps, lengths), lengths - steps - 1, steps);
  return {take_along(x, broadcast_to(sources, x.shape()), time)};
}

constexpr auto table = std::to_array<Importer>({
    {"Compress", compress, 2, "axis"},
    {"Gather", gather, 2, "axis"},
    {"GatherElements", gather_elements, 2, "axis"},
    {"GatherND", gather_nd, 2, "batch_dims"},
    {"NonZero", nonzero},
    {"OneHot", mark, 3, "axis"},
    {"ReverseSequence", reverse_sequence, 2, "batch_axis time_axis"},
    {"Scatter", scatter_elements, 3, "axis"},
    {"ScatterElements", scatter_elements, 3, "axis reduction"},
    {"ScatterND", scatter_nd, 3, "reduction"},
});

}  // namespace

Importers index_importers() {
  return table;
}

}  // namespace oprt::onnx
