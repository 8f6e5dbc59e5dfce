// SPDX-License-Identifier: Apache-2.0
#include "ops/correlation.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Index output_length(Index length, const CorrelationOptions& options) {
  const Index padded = checked_sum(length, checked_product(2, options.padding));
  checked_product(2, padded);  // Room for a place, a displacement and a window together.
  const Index span = checked_sum(checked_product(2, options.max_displacement), options.window);
  if (padded < span) {
    throw Error(concat("a side of ", padded, " with padding is shorter than the ", span,
                       " that the displaced windows cover"));
  }
  return (padded - span) / options.stride + 1;
}

}  // namespace

CorrelationGeometry CorrelationAttributes::geometry(const Shape& a) const {
  if (a.rank() != 4 || a[1] == 0) {
    throw Error(concat("a is ", a, ", but must be (N, C, H, W), with a channel at least"));
  }
  require_at_least("window", options_.window, 1);
  if (options_.window % 2 == 0)
    throw Error(concat("window is ", options_.window, ", but must be odd"));
  require_at_least("max_displacement", options_.max_displacement, 0);
  require_at_least("stride", options_.stride, 1);
  require_at_least("displacement_stride", options_.displacement_stride, 1);
  require_at_least("padding", options_.padding, 0);
  const Index rows = output_length(a[2], options_);
  const auto window = static_cast<double>(options_.window);
  return {.options = options_,
          .channels = a[1],
          .height = a[2],
          .width = a[3],
          .side = 2 * (options_.max_displacement / options_.displacement_stride) + 1,
          .rows = rows,
          .columns = output_length(a[3], options_),
          .share = 1 / (window * window * static_cast<double>(a[1]))};
}

std::string CorrelationAttributes::attributes() const {
  return concat("window=", options_.window, " max_displacement=", options_.max_displacement,
                " stride=", options_.stride, " displacement_stride=", options_.displacement_stride,
                " padding=", options_.padding, " multiply=", options_.multiply);
}

Types Correlation::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Shape& a = inputs[0].shape;
  const CorrelationGeometry g = geometry(a);
  require_shape("b", inputs[1].shape, a);
  return {{{a[0], checked_product(g.side, g.side), g.rows, g.columns}, dtype}};
}

void Correlation::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Correlation::backward(const Backward& pass) const {
  const Tensors inputs{pass.inputs[0], pass.inputs[1], pass.dy()};
  Tensors gradients(2);
  for (std::size_t i = 0; i < gradients.size(); ++i) {
    if (pass.wants(i)) gradients[i] = invoke<CorrelationBackward>(inputs, options(), i);
  }
  return gradients;
}

void CorrelationBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::correlation(const Tensor& a, const Tensor& b,
                               const CorrelationOptions& options) {
  return invoke<ops::Correlation>({a, b}, options);
}
