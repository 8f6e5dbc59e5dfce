// SPDX-License-Identifier: Apache-2.0
#include "ops/pooling.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Windows whole_image(const Shape& images, const PoolingOptions& options) {
  if (!options.window.empty() || !options.stride.empty() || !options.padding.empty() ||
      !options.padding_end.empty() || !options.dilation.empty()) {
    throw Error("global pooling takes no window, stride, padding or dilation");
  }
  spatial_rank(images);
  return slide_over(images, {images.begin() + 2, images.end()}, {});
}

Windows sliding(const Shape& images, const PoolingOptions& options, const WindowSteps& steps) {
  if (options.window.empty()) throw Error("a window is required, unless the pooling is global");
  const Windows g = slide_over(images, options.window, steps);
  for (int i = 0; i < g.rank; ++i) {
    const Slide& slide = g.axis(i);
    if (std::max(slide.padding, slide.padding_end) >= slide.span()) {
      throw Error(concat("the padding must be less than window ", options.window, " spans"));
    }
  }
  return g;
}

}  // namespace

PoolingAttributes::PoolingAttributes(std::string_view name, PoolingOptions options)
    : Operator(name),
      options_(std::move(options)),
      steps_{options_.stride, options_.padding, options_.padding_end, options_.dilation,
             options_.ceil} {}

PoolingGeometry PoolingAttributes::geometry(const Shape& images) const {
  if (options_.kind != PoolingKind::max && options_.kind != PoolingKind::average) {
    throw Error(concat("there is no kind number ", static_cast<int>(options_.kind)));
  }
  return {options_.global ? whole_image(images, options_) : sliding(images, options_, steps_),
          options_.kind, options_.count_padding};
}

std::string PoolingAttributes::attributes() const {
  const bool is_max = options_.kind == PoolingKind::max;
  return concat(is_max ? "kind=max" : "kind=average",
                options_.global ? " global=true" : concat(" window=", options_.window),
                describe(steps_), is_max || options_.count_padding ? "" : " count_padding=false");
}

Types Pooling::infer(const Types& inputs) const {
  const auto& [shape, dtype] = inputs[0];
  if (dtype != DType::int8 && dtype != DType::uint8) require_floating(inputs);
  const PoolingGeometry g = geometry(shape);
  return {{g.output_shape(g.channels), dtype}};
}

void Pooling::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Pooling::backward(const Backward& pass) const {
  return {invoke<PoolingBackward>({pass.x(), pass.dy()}, options())};
}

Types PoolingBackward::infer(const Types& inputs) const {
  return {inputs[0]};
}

void PoolingBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::pooling(const Tensor& x, const PoolingOptions& options) {
  return invoke<ops::Pooling>({x}, options);
}
