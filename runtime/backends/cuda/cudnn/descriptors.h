// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cudnn.h>

#include <string_view>

#include "backends/handle.h"
#include "ops/convolution.h"
#include "ops/pooling.h"

// cuDNN's descriptions of tensors and operators. They need no GPU. Sizes must fit in 32 bits.

namespace oprt::cuda::cudnn {

/// Throws Error, naming `function`, unless `status` is success.
void check(cudnnStatus_t status, std::string_view function);

using TensorDescriptor = Handle<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor>;
using FilterDescriptor = Handle<cudnnFilterDescriptor_t, cudnnDestroyFilterDescriptor>;
using ConvolutionDescriptor =
    Handle<cudnnConvolutionDescriptor_t, cudnnDestroyConvolutionDescriptor>;
using PoolingDescriptor = Handle<cudnnPoolingDescriptor_t, cudnnDestroyPoolingDescriptor>;
using ActivationDescriptor = Handle<cudnnActivationDescriptor_t, cudnnDestroyActivationDescriptor>;

/// `shape` has four axes.
TensorDescriptor describe_tensor(const Shape& shape);
FilterDescriptor describe_filter(const Shape& shape);

ConvolutionDescriptor describe_convolution(const ops::Convolution::Geometry& g);
PoolingDescriptor describe_pooling(const ops::Pooling::Geometry& g);
ActivationDescriptor describe_activation(ActivationKind kind);

}  // namespace oprt::cuda::cudnn
