// SPDX-License-Identifier: Apache-2.0
#include "ops/reshape.h"

#include <cstring>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/axes.h"

namespace oprt::ops {

std::string Reshape::attributes() const {
  return concat("shape=", shape_);
}

Types Reshape::infer(const Types& inputs) const {
  if (const Index count = inputs[0].shape.elements(); count != shape_.elements()) {
    throw Error(concat(count, " elements do not fit shape ", shape_));
  }
  return {{shape_, inputs[0].dtype}};
}

void Reshape::reference(const Call& call) const {
  Storage& from = call.inputs[0]->storage;
  Storage& to = call.outputs[0]->storage;
  const void* const values = from.read_host();
  if (call.expendable != call.inputs[0].get()) {
    std::memcpy(to.write_host(), values, to.bytes());
    return;
  }
  to.take(from);
  to.modify_host();  // Drops the packed forms, which describe the old shape.
}

Tensors Reshape::backward(const Backward& pass) const {
  return {invoke<Reshape>({pass.dy()}, pass.x().shape())};
}

namespace {

Shape fill_unknown_length(std::vector<Index> lengths, Index elements) {
  const auto unknown = std::ranges::find(lengths, -1);
  if (unknown == lengths.end()) return Shape(lengths);
  const std::string wanted = to_text(lengths);
  if (std::ranges::count_if(lengths, [](Index length) { return length < 0; }) > 1) {
    throw Error(concat("lengths ", wanted, " may have one -1, and no other negative value"));
  }
  *unknown = 1;
  const Index known = Shape(lengths).elements();
  if (known == 0) throw Error(concat("the -1 in ", wanted, " could be any length, beside a 0"));
  if (elements % known != 0) throw Error(concat(elements, " elements do not fit shape ", wanted));
  *unknown = elements / known;
  return Shape(lengths);
}

Shape flattened(const Shape& shape, Index axis) {
  const auto rank = static_cast<Index>(shape.rank());
  if (axis < -rank || axis > rank) throw Error(concat("shape ", shape, " has no axis ", axis));
  const Index* const middle = (axis < 0 ? shape.end() : shape.begin()) + axis;
  return {Shape(std::span(shape.begin(), middle)).elements(),
          Shape(std::span(middle, shape.end())).elements()};
}

Shape squeezed(const Shape& shape, const Axes& axes) {
  AxisSet dropped = resolve_axes(shape.rank(), axes);
  for (std::size_t axis = 0; axis < shape.rank(); ++axis) {
    if (axes.empty()) dropped[axis] = shape[axis] == 1;
    if (dropped[axis] && shape[axis] != 1) {
      throw Error(concat("axis ", axis, " has length ", shape[axis], ", not 1"));
    }
  }
  return without_axes(shape, dropped);
}

Shape unsqueezed(const Shape& shape, const Axes& axes) {
  std::vector<Index> lengths(shape.rank() + axes.size(), 1);
  const AxisSet added = resolve_axes(lengths.size(), axes);
  for (std::size_t axis = 0, old = 0; axis < lengths.size(); ++axis) {
    if (!added[axis]) lengths[axis] = shape[old++];
  }
  return Shape(lengths);
}

}  // namespace
}  // namespace oprt::ops

namespace oprt {

Tensor reshape(const Tensor& x, const std::vector<std::int64_t>& lengths) {
  return compose("reshape", {x}, [&] {
    return invoke<ops::Reshape>({x}, ops::fill_unknown_length(lengths, x.shape().elements()));
  });
}

Tensor reshape_like(const Tensor& x, const Tensor& model) {
  return compose("reshape_like", {x, model},
                 [&] { return invoke<ops::Reshape>({x}, model.shape()); });
}

Tensor flatten(const Tensor& x, std::int64_t axis) {
  return compose("flatten", {x},
                 [&] { return invoke<ops::Reshape>({x}, ops::flattened(x.shape(), axis)); });
}

Tensor squeeze(const Tensor& x, const Axes& axes) {
  return compose("squeeze", {x},
                 [&] { return invoke<ops::Reshape>({x}, ops::squeezed(x.shape(), axes)); });
}

Tensor unsqueeze(const Tensor& x, const Axes& axes) {
  return compose("unsqueeze", {x},
                 [&] { return invoke<ops::Reshape>({x}, ops::unsqueezed(x.shape(), axes)); });
}

}  // namespace oprt
