// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/descriptors.h"

#include "core/text.h"
#include "oprt/error.h"

static_assert(CUDNN_MAJOR >= 9, "oprt needs cuDNN 9 or later");

namespace oprt::cuda::cudnn {
namespace {

int narrow(std::int64_t value) {
  if (value > INT32_MAX) throw Error(concat(value, " is too large for cuDNN"));
  return static_cast<int>(value);
}

template <class Descriptor>
Descriptor create(cudnnStatus_t (*function)(typename Descriptor::pointer*)) {
  typename Descriptor::pointer raw = nullptr;
  check(function(&raw), "creating a cuDNN descriptor");
  return Descriptor(raw);
}

cudnnActivationMode_t mode_of(ActivationKind kind) {
  switch (kind) {
    case ActivationKind::relu:
      return CUDNN_ACTIVATION_RELU;
    case ActivationKind::sigmoid:
      return CUDNN_ACTIVATION_SIGMOID;
    case ActivationKind::tanh:
      return CUDNN_ACTIVATION_TANH;
  }
  throw Error("cuDNN has no such activation");
}

}  // namespace

void check(cudnnStatus_t status, std::string_view function) {
  if (status != CUDNN_STATUS_SUCCESS) {
    throw Error(concat(function, " failed: ", cudnnGetErrorString(status)));
  }
}

TensorDescriptor describe_tensor(const Shape& shape) {
  auto tensor = create<TensorDescriptor>(cudnnCreateTensorDescriptor);
  check(cudnnSetTensor4dDescriptor(tensor.get(), CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT,
                                   narrow(shape[0]), narrow(shape[1]), narrow(shape[2]),
                                   narrow(shape[3])),
        "cudnnSetTensor4dDescriptor");
  return tensor;
}

FilterDescriptor describe_filter(const Shape& shape) {
  auto filter = create<FilterDescriptor>(cudnnCreateFilterDescriptor);
  check(cudnnSetFilter4dDescriptor(filter.get(), CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW,
                                   narrow(shape[0]), narrow(shape[1]), narrow(shape[2]),
                                   narrow(shape[3])),
        "cudnnSetFilter4dDescriptor");
  return filter;
}

ConvolutionDescriptor describe_convolution(const ops::Convolution::Geometry& g) {
  auto convolution = create<ConvolutionDescriptor>(cudnnCreateConvolutionDescriptor);
  check(cudnnSetConvolution2dDescriptor(
            convolution.get(), narrow(g.rows.padding), narrow(g.columns.padding),
            narrow(g.rows.stride), narrow(g.columns.stride), narrow(g.rows.dilation),
            narrow(g.columns.dilation), CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT),
        "cudnnSetConvolution2dDescriptor");
  check(cudnnSetConvolutionGroupCount(convolution.get(), narrow(g.groups)),
        "cudnnSetConvolutionGroupCount");
  // The default lets recent GPUs round the inputs to TF32, which has a 10-bit mantissa.
  check(cudnnSetConvolutionMathType(convolution.get(), CUDNN_FMA_MATH),
        "cudnnSetConvolutionMathType");
  return convolution;
}

PoolingDescriptor describe_pooling(const ops::Pooling::Geometry& g) {
  const auto average = g.count_padding ? CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING
                                       : CUDNN_POOLING_AVERAGE_COUNT_EXCLUDE_PADDING;
  auto pooling = create<PoolingDescriptor>(cudnnCreatePoolingDescriptor);
  check(cudnnSetPooling2dDescriptor(
            pooling.get(), g.kind == PoolingKind::max ? CUDNN_POOLING_MAX : average,
            CUDNN_PROPAGATE_NAN, narrow(g.rows.window), narrow(g.columns.window),
            narrow(g.rows.padding), narrow(g.columns.padding), narrow(g.rows.stride),
            narrow(g.columns.stride)),
        "cudnnSetPooling2dDescriptor");
  return pooling;
}

ActivationDescriptor describe_activation(ActivationKind kind) {
  auto activation = create<ActivationDescriptor>(cudnnCreateActivationDescriptor);
  check(cudnnSetActivationDescriptor(activation.get(), mode_of(kind), CUDNN_PROPAGATE_NAN, 0),
        "cudnnSetActivationDescriptor");
  return activation;
}

}  // namespace oprt::cuda::cudnn
