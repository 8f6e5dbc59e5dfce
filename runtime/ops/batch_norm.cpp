// SPDX-License-Identifier: Apache-2.0
#include "ops/batch_norm.h"

#include <cmath>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/sum.h"

namespace oprt::ops {
namespace {

/// Sets each output to f(x, mean, scale, beta), where scale = gamma / sqrt(variance + epsilon).
void normalise(const BatchNorm& op, const Call& call, auto f) {
  const AxisSplit g = op.geometry(call.input_shape(0));
  const auto x = call.input(0);
  const auto gamma = call.input(1);
  const auto beta = call.input(2);
  const auto mean = call.input(3);
  const auto variance = call.input(4);
  const auto y = call.output();
  for (std::int64_t plane = 0; plane < g.outer * g.length; ++plane) {
    const std::int64_t c = plane % g.length;
    const double scale = gamma[c] / std::sqrt(static_cast<double>(variance[c]) + op.epsilon());
    for (std::int64_t i = plane * g.inner; i < (plane + 1) * g.inner; ++i) {
      y[i] = static_cast<float>(f(x[i], mean[c], scale, beta[c]));
    }
  }
}

}  // namespace

std::string BatchNorm::attributes() const {
  return concat("epsilon=", options_.epsilon, " axis=", options_.axis,
                " fix_gamma=", options_.fix_gamma);
}

std::vector<Shape> BatchNorm::output_shapes(std::span<const Shape> inputs) const {
  if (!std::isfinite(epsilon()) || epsilon() < 0) {
    throw Error(concat("epsilon is ", epsilon(), ", but must be finite and not negative"));
  }
  const std::int64_t channels = geometry(inputs[0]).length;
  require_vector("gamma", inputs[1], channels);
  require_vector("beta", inputs[2], channels);
  require_vector("mean", inputs[3], channels);
  require_vector("variance", inputs[4], channels);
  return {inputs[0]};
}

void BatchNorm::reference(const Call& call) const {
  normalise(*this, call, [](double x, double mean, double scale, double beta) {
    return (x - mean) * scale + beta;
  });
}

void BatchNorm::tolerance(const Call& call) const {
  // A kernel may expand to x * scale + (beta - mean * scale), whose terms can cancel. Each term has
  // been through a handful of roundings, a square root among them.
  normalise(*this, call, [](double x, double mean, double scale, double beta) {
    return 12 * unit_roundoff * (std::abs(x * scale) + std::abs(mean * scale) + std::abs(beta));
  });
}

}  // namespace oprt::ops

oprt::Tensor oprt::batch_norm(const Tensor& x, const Tensor& gamma, const Tensor& beta,
                              const Tensor& mean, const Tensor& variance,
                              const BatchNormOptions& options) {
  const bool use_ones = options.fix_gamma && gamma.defined();
  return invoke<ops::BatchNorm>(
      {x, use_ones ? Tensor::full(gamma.shape(), 1) : gamma, beta, mean, variance}, options);
}
