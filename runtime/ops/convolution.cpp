// SPDX-License-Identifier: Apache-2.0
#include "ops/convolution.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

/// Copies what one output position sees of `image`, in the order of a filter's weights.
void gather_patch(const Windows& g, const float* image, std::int64_t row, std::int64_t column,
                  float* patch) {
  for (std::int64_t channel = 0; channel < g.channels; ++channel) {
    const float* plane = image + channel * g.rows.input * g.columns.input;
    for (std::int64_t i = 0; i < g.rows.window; ++i) {
      const std::int64_t y = row * g.rows.stride - g.rows.padding + i * g.rows.dilation;
      for (std::int64_t j = 0; j < g.columns.window; ++j) {
        const std::int64_t x =
            column * g.columns.stride - g.columns.padding + j * g.columns.dilation;
        const bool inside = y >= 0 && y < g.rows.input && x >= 0 && x < g.columns.input;
        *patch++ = inside ? plane[y * g.columns.input + x] : 0;
      }
    }
  }
}

void convolve(const Convolution::Geometry& g, const Call& call, DotFunction combine) {
  const auto x = call.input(0);
  const auto weight = call.input(1);
  const auto bias = call.inputs.size() > 2 ? call.input(2) : std::span<const float>();
  const auto y = call.output();
  const std::int64_t filter_size = g.channels / g.groups * g.rows.window * g.columns.window;
  const std::int64_t positions = g.rows.output * g.columns.output;

  std::vector<float> patch(filter_size * g.groups);
  for (std::int64_t n = 0; n < g.batch; ++n) {
    const float* image = x.data() + n * g.channels * g.rows.input * g.columns.input;
    for (std::int64_t position = 0; position < positions; ++position) {
      gather_patch(g, image, position / g.columns.output, position % g.columns.output,
                   patch.data());
      for (std::int64_t filter = 0; filter < g.filters; ++filter) {
        const std::int64_t group = filter / (g.filters / g.groups);
        y[(n * g.filters + filter) * positions + position] = combine(
            std::span(patch).subspan(group * filter_size, filter_size),
            weight.subspan(filter * filter_size, filter_size), bias.empty() ? 0 : bias[filter]);
      }
    }
  }
}

}  // namespace

Convolution::Geometry Convolution::geometry(const Shape& x, const Shape& weight) const {
  require_images(x);
  if (weight.rank() != 4) {
    throw Error(concat("weight is ", weight, ", but must be (filters, channels, height, width)"));
  }
  const std::int64_t groups = options_.groups;
  if (groups < 1 || x[1] % groups != 0 || weight[0] % groups != 0) {
    throw Error(concat(x[1], " channels and ", weight[0], " filters cannot form ", groups,
                       " equal groups"));
  }
  if (weight[1] != x[1] / groups) {
    throw Error(
        concat("each filter has ", weight[1], " channels, but the input gives it ", x[1] / groups));
  }
  return {
      slide_over(x, {weight[2], weight[3]}, options_.stride, options_.padding, options_.dilation),
      weight[0], groups};
}

std::string Convolution::attributes() const {
  return concat("stride=", options_.stride, " padding=", options_.padding,
                " dilation=", options_.dilation, " groups=", options_.groups);
}

std::vector<Shape> Convolution::output_shapes(std::span<const Shape> inputs) const {
  const Geometry g = geometry(inputs[0], inputs[1]);
  if (inputs.size() > 2) require_vector("bias", inputs[2], g.filters);
  return {Shape{g.batch, g.filters, g.rows.output, g.columns.output}};
}

void Convolution::reference(const Call& call) const {
  convolve(geometry(call.input_shape(0), call.input_shape(1)), call, dot);
}

void Convolution::tolerance(const Call& call) const {
  convolve(geometry(call.input_shape(0), call.input_shape(1)), call, dot_tolerance);
}

}  // namespace oprt::ops

oprt::Tensor oprt::convolution(const Tensor& x, const Tensor& weight, const Tensor& bias,
                               const ConvolutionOptions& options) {
  std::vector inputs{x, weight};
  if (bias.defined()) inputs.push_back(bias);
  return invoke<ops::Convolution>(inputs, options);
}
