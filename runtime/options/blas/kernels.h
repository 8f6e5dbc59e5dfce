// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ops/fully_connected.h"
#include "ops/fused_convolution.h"

// Each declines all but float32, and sizes that BLAS's 32-bit integers might not hold.

namespace oprt::blas {

bool matmul(const ops::Matmul& op, const Call& call);
bool fully_connected(const ops::FullyConnected& op, const Call& call);
bool convolution(const ops::Convolution& op, const Call& call);
bool fused_convolution(const ops::FusedConvolution& op, const Call& call);
bool transposed_convolution(const ops::TransposedConvolution& op, const Call& call);
bool weight_gradient(const ops::ConvolutionWeightGradient& op, const Call& call);

}  // namespace oprt::blas
