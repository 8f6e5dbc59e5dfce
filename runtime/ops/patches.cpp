// SPDX-License-Identifier: Apache-2.0
#include "ops/patches.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Shape columns_of(const Windows& g) {
  const Shape positions{g.depth.output, g.rows.output, g.columns.output};
  return {g.batch, checked_product(g.channels, g.taps()), positions.elements()};
}

}  // namespace

Windows PatchAttributes::geometry(const Shape& images) const {
  if (options_.window.empty()) throw Error("a window is required");
  return slide_over(
      images, options_.window,
      {.stride = options_.stride, .padding = options_.padding, .dilation = options_.dilation});
}

std::string PatchAttributes::attributes() const {
  return concat(
      "window=", options_.window,
      describe(
          {.stride = options_.stride, .padding = options_.padding, .dilation = options_.dilation}));
}

Types Im2col::infer(const Types& inputs) const {
  return {{columns_of(geometry(inputs[0].shape)), require_floating(inputs)}};
}

void Im2col::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Im2col::backward(const Backward& pass) const {
  const Shape& images = pass.x().shape();
  return {col2im(pass.dy(), PerAxis(images.begin() + 2, images.end()), options())};
}

std::string Col2im::attributes() const {
  return concat("size=", size_, " ", PatchAttributes::attributes());
}

Types Col2im::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Shape& columns = inputs[0].shape;
  if (columns.rank() != 3) throw Error(concat("the columns are ", columns, ", but need 3 axes"));
  if (size_.empty() || size_.size() > 3) throw Error("size must have one to three values");
  std::vector<Index> lengths{columns[0], 1};
  lengths.insert(lengths.end(), size_.begin(), size_.end());
  Windows g = geometry(Shape(lengths));
  if (columns[1] % g.taps() != 0) {
    throw Error(concat(columns[1], " rows are no multiple of the window's volume, ", g.taps()));
  }
  g.channels = columns[1] / g.taps();
  require_shape("the input", columns, columns_of(g));
  return {{g.input_shape(g.channels), dtype}};
}

void Col2im::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Col2im::backward(const Backward& pass) const {
  return {im2col(pass.dy(), options())};
}

}  // namespace oprt::ops

oprt::Tensor oprt::im2col(const Tensor& x, const PatchOptions& options) {
  return invoke<ops::Im2col>({x}, options);
}

oprt::Tensor oprt::col2im(const Tensor& columns, const PerAxis& size, const PatchOptions& options) {
  return invoke<ops::Col2im>({columns}, size, options);
}
