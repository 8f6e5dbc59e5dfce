// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "backends/cuda/device_call.h"
#include "dispatch/kernel_set.h"
#include "ops/axis_split.h"

namespace oprt::ops {
class FusedConvolution;
}

namespace oprt::cuda {

/// One for every operator, of any type and size. They never decline.
std::vector<Kernel> own_kernels();

// These begin or finish the work of a library. Each only queues its own.

/// Sets each line of `y` to the `bias`.
void fill_with_bias(const ops::AxisSplit& g, const float* bias, float* y);
void add_bias(const ops::AxisSplit& g, const float* bias, float* y);

/// Output 0 holds the sums of products in float32, and gets the results.
void apply_epilogue(const ops::FusedConvolution& op, const DeviceCall& call);

/// In place, from 1 / sqrt(variance + epsilon).
void scales_to_variances(Index count, float epsilon, float* values);

}  // namespace oprt::cuda
