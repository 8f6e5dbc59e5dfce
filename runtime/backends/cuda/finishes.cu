// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/device_run.cuh"
#include "backends/cuda/own_kernels.h"
#include "ops/fused_convolution_product.h"

namespace oprt::cuda {

void fill_with_bias(const ops::AxisSplit& g, const float* bias, float* y) {
  launch(g.elements(), [=] __device__(Index i) { y[i] = bias[i / g.inner % g.length]; });
}

void add_bias(const ops::AxisSplit& g, const float* bias, float* y) {
  launch(g.elements(), [=] __device__(Index i) { y[i] += bias[i / g.inner % g.length]; });
}

void apply_epilogue(const ops::FusedConvolution& op, const DeviceCall& call) {
  const ops::AxisSplit g = ops::split_at(call.call().output_shape(), 1);
  const ops::ApplyEpilogue end{op.epilogue(), call.input(2), {}, call.input(3), call.output()};
  const float* const sums = call.out();
  launch(g.elements(), [=] __device__(Index i) { end(i / g.inner % g.length, i, {sums[i]}); });
}

void scales_to_variances(Index count, float epsilon, float* values) {
  launch(count, [=] __device__(Index i) {
    const double scale = values[i];
    values[i] = static_cast<float>(std::fabs(1 / (scale * scale) - epsilon));
  });
}

}  // namespace oprt::cuda
