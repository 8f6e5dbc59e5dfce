// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cudnn.h>

#include "backends/handle.h"
#include "oprt/ops/normalization.h"
#include "ops/axis_split.h"
#include "ops/convolution.h"
#include "ops/pooling.h"
#include "ops/rnn_geometry.h"
#include "ops/unary_function.h"

// cuDNN's descriptions of float32 tensors and of operators. They need no GPU. Each is null for what
// cuDNN lacks, and throws Error for a size past 32 bits.
namespace oprt::cudnn {

using TensorDescriptor = Handle<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor>;
using FilterDescriptor = Handle<cudnnFilterDescriptor_t, cudnnDestroyFilterDescriptor>;
using ConvolutionDescriptor =
    Handle<cudnnConvolutionDescriptor_t, cudnnDestroyConvolutionDescriptor>;
using PoolingDescriptor = Handle<cudnnPoolingDescriptor_t, cudnnDestroyPoolingDescriptor>;
using ActivationDescriptor = Handle<cudnnActivationDescriptor_t, cudnnDestroyActivationDescriptor>;
using LrnDescriptor = Handle<cudnnLRNDescriptor_t, cudnnDestroyLRNDescriptor>;
using DropoutDescriptor = Handle<cudnnDropoutDescriptor_t, cudnnDestroyDropoutDescriptor>;
using RnnDescriptor = Handle<cudnnRNNDescriptor_t, cudnnDestroyRNNDescriptor>;
using SequenceDescriptor = Handle<cudnnRNNDataDescriptor_t, cudnnDestroyRNNDataDescriptor>;

TensorDescriptor blank_tensor();
TensorDescriptor describe_tensor(const Shape& shape);      ///< Row-major, with three axes or more.
TensorDescriptor describe_lines(const ops::AxisSplit& g);  ///< The line's axis as the channels.

// cuDNN has no windows over one axis, so those get a height of 1.
TensorDescriptor describe_images(const ops::Windows& g);
TensorDescriptor describe_responses(const ops::Windows& g, Index planes);
FilterDescriptor describe_filter(const ops::ConvolutionGeometry& g);
ConvolutionDescriptor describe_convolution(const ops::ConvolutionGeometry& g);
PoolingDescriptor describe_pooling(const ops::PoolingGeometry& g);

ActivationDescriptor describe_activation(const ops::UnaryFunction& function);
LrnDescriptor describe_lrn(const LrnOptions& options);

DropoutDescriptor blank_dropout();
RnnDescriptor describe_rnn(const ops::RnnGeometry& g, const DropoutDescriptor& dropout);
SequenceDescriptor describe_sequences(const ops::RnnGeometry& g, Index width);

}  // namespace oprt::cudnn
