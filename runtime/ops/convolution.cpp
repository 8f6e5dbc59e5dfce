// SPDX-License-Identifier: Apache-2.0
#include "ops/convolution.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/reduce.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"
#include "ops/convolution_products.h"

namespace oprt::ops {
namespace {

void require_weight_rank(const Shape& weight, const Shape& x) {
  if (weight.rank() != x.rank()) {
    throw Error(concat("the weight is ", weight, ", but must have ", x.rank(), " axes"));
  }
}

Tensor sum_each_plane(const Tensor& x) {
  Axes axes{0};
  for (Index axis = 2; std::cmp_less(axis, x.shape().rank()); ++axis) axes.push_back(axis);
  return sum(x, {.axes = axes});
}

/// The images that `responses` come of, with `output_padding` more than they need.
Shape transposed_shape(const Shape& responses, const Shape& weight,
                       const TransposedConvolutionOptions& options) {
  const int rank = spatial_rank(responses);
  require_weight_rank(weight, responses);
  require_at_least("groups", options.groups, 1);
  const PerAxis& padding_end = options.padding_end.empty() ? options.padding : options.padding_end;
  std::vector<Index> lengths{responses[0], checked_product(weight[1], options.groups)};
  for (int i = 0; i < rank; ++i) {
    const Index stride = value_on_axis("stride", options.stride, rank, i, 1);
    const Index dilation = value_on_axis("dilation", options.dilation, rank, i, 1);
    const Index extra = value_on_axis("output_padding", options.output_padding, rank, i, 0);
    if (extra >= std::max(stride, dilation)) {
      throw Error(concat("output_padding ", options.output_padding,
                         " must be less than the stride or the dilation"));
    }
    const Index whole = checked_sum(checked_product(responses[2 + i] - 1, stride),
                                    checked_sum(checked_product(weight[2 + i] - 1, dilation), 1));
    const Index cut = checked_sum(value_on_axis("padding", options.padding, rank, i, 0),
                                  value_on_axis("padding_end", padding_end, rank, i, 0));
    if (checked_sum(whole, extra) <= cut) {
      throw Error(concat("a padding of ", cut, " leaves nothing of an output of ", whole + extra));
    }
    lengths.push_back(whole + extra - cut);
  }
  return Shape(lengths);
}

/// An output padding of a stride or more makes room for windows that have no response.
ConvolutionGeometry with_responses(ConvolutionGeometry g, const Shape& responses) {
  for (int i = 0; i < g.rank; ++i) {
    Slide& slide = g.axis(i);
    const Index surplus = slide.output - responses[2 + i];
    if (surplus <= 0) continue;
    slide.output -= surplus;
    slide.padding_end -= surplus * slide.stride;
  }
  return g;
}

}  // namespace

ConvolutionGeometry ConvolutionAttributes::geometry(const Shape& images,
                                                    const Shape& weight) const {
  spatial_rank(images);
  require_weight_rank(weight, images);
  const ConvolutionGeometry g{slide_over(images, {weight.begin() + 2, weight.end()}, steps),
                              weight[0], groups};
  if (groups < 1 || g.channels % groups != 0 || g.filters % groups != 0) {
    throw Error(concat(g.channels, " channels and ", g.filters, " filters do not make ", groups,
                       " equal groups"));
  }
  if (weight[1] != g.channels_per_group()) {
    throw Error(
        concat("each filter has ", weight[1], " channels, but must have ", g.channels_per_group()));
  }
  return g;
}

std::string ConvolutionAttributes::text() const {
  return concat("groups=", groups, describe(steps));
}

ConvolutionGeometry Convolution::geometry(const Call& call) const {
  return settings_.geometry(call.input_shape(0), call.input_shape(1));
}

std::string Convolution::attributes() const {
  return settings_.text();
}

Types Convolution::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const ConvolutionGeometry g = settings_.geometry(inputs[0].shape, inputs[1].shape);
  if (inputs.size() > 2) require_shape("bias", inputs[2].shape, {g.filters});
  return {{g.output_shape(g.filters), dtype}};
}

void Convolution::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Convolution::backward(const Backward& pass) const {
  const Tensor& weight = pass.inputs[1];
  Tensors result(pass.inputs.size());
  if (pass.wants(0)) {
    result[0] = invoke<TransposedConvolution>({pass.dy(), weight}, "convolution_backward",
                                              settings_, pass.x().shape());
  }
  if (pass.wants(1)) {
    result[1] = invoke<ConvolutionWeightGradient>({pass.x(), pass.dy()}, settings_, weight.shape());
  }
  if (pass.wants(2)) result[2] = sum_each_plane(pass.dy());
  return result;
}

ConvolutionGeometry TransposedConvolution::geometry(const Call& call) const {
  return with_responses(settings_.geometry(images_, call.input_shape(1)), call.input_shape(0));
}

std::string TransposedConvolution::attributes() const {
  return settings_.text();
}

Types TransposedConvolution::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Shape& responses = inputs[0].shape;
  const Shape& weight = inputs[1].shape;
  if (responses.rank() > 2 && std::count(responses.begin() + 2, responses.end(), 0) > 0) {
    throw Error("the images have no pixels");
  }
  if (weight[0] != responses[1]) {
    throw Error(
        concat("the weight is for ", weight[0], " channels, but the input has ", responses[1]));
  }
  const ConvolutionGeometry g = with_responses(settings_.geometry(images_, weight), responses);
  require_shape("the input", responses, g.output_shape(g.filters));
  if (inputs.size() > 2) require_shape("bias", inputs[2].shape, {g.channels});
  return {{images_, dtype}};
}

void TransposedConvolution::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors TransposedConvolution::backward(const Backward& pass) const {
  const Tensor& weight = pass.inputs[1];
  Tensors result(pass.inputs.size());
  if (pass.wants(0)) {
    const Tensor all = invoke<Convolution>({pass.dy(), weight}, settings_);
    std::vector<Range> kept;
    for (std::size_t axis = 2; axis < all.shape().rank(); ++axis) {
      const Index length = pass.x().shape()[axis];
      if (all.shape()[axis] > length) kept.push_back({static_cast<Index>(axis), 0, length});
    }
    result[0] = kept.empty() ? all : slice(all, kept);
  }
  if (pass.wants(1)) {
    result[1] = invoke<ConvolutionWeightGradient>({pass.dy(), pass.x()}, settings_, weight.shape());
  }
  if (pass.wants(2)) result[2] = sum_each_plane(pass.dy());
  return result;
}

ConvolutionGeometry ConvolutionWeightGradient::geometry(const Call& call) const {
  return with_responses(settings_.geometry(call.input_shape(0), weight_), call.input_shape(1));
}

std::string ConvolutionWeightGradient::attributes() const {
  return settings_.text();
}

Types ConvolutionWeightGradient::infer(const Types& inputs) const {
  return {{weight_, require_floating(inputs)}};
}

void ConvolutionWeightGradient::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::convolution(const Tensor& x, const Tensor& weight, const Tensor& bias,
                               const ConvolutionOptions& options) {
  return invoke<ops::Convolution>(
      with_optional({x, weight}, bias),
      ops::ConvolutionAttributes{
          {options.stride, options.padding, options.padding_end, options.dilation},
          options.groups});
}

oprt::Tensor oprt::transposed_convolution(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                          const TransposedConvolutionOptions& options) {
  constexpr std::string_view name = "transposed_convolution";
  const Tensors inputs = with_optional({x, weight}, bias);
  return compose(name, inputs, [&] {
    return invoke<ops::TransposedConvolution>(
        inputs, name,
        ops::ConvolutionAttributes{
            {options.stride, options.padding, options.padding_end, options.dilation},
            options.groups},
        ops::transposed_shape(x.shape(), weight.shape(), options));
  });
}
