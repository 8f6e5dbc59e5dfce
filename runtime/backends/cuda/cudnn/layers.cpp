// SPDX-License-Identifier: Apache-2.0
// Activations, pooling, LRN and softmax: cuDNN's operators from one array to one.
#include "backends/cuda/cudnn/descriptors.h"
#include "backends/cuda/cudnn/families.h"
#include "backends/cuda/cudnn/status.h"
#include "backends/cuda/device_call.h"
#include "ops/lrn.h"
#include "ops/softmax.h"
#include "ops/unary.h"

namespace oprt::cudnn {
namespace {

/// Both passes of an operator. `ahead` and `back` are cuDNN's functions, which take the handle,
/// then the `settings`, and then the same arguments for every such operator.
template <auto ahead, auto back>
struct Layer {
  std::string_view name;
  TensorDescriptor x;
  TensorDescriptor y;

  /// With two inputs, x and dy, it is the backward pass, for which cuDNN wants y again.
  bool run(const Call& call, auto... settings) const {
    cuda::DeviceCall at(call);
    const bool goes_back = call.inputs.size() == 2;
    float* const result = goes_back ? at.scratch<float>(call.input_shape(1).elements()) : at.out();
    if (!finish(ahead(handle(), settings..., &one, x.get(), at.in(0), &zero, y.get(), result),
                name)) {
      return false;
    }
    return !goes_back || finish(back(handle(), settings..., &one, y.get(), result, y.get(),
                                     at.in(1), x.get(), at.in(0), &zero, x.get(), at.out()),
                                name);
  }
};

template <class Op>
bool activation(const Op& op, const Call& call) {
  const ActivationDescriptor function = describe_activation(op.function());
  if (!function || !takes(call)) return false;
  const ops::AxisSplit flat{1, 1, call.output_shape().elements()};
  const Layer<cudnnActivationForward, cudnnActivationBackward> layer{
      "cuDNN's activation", describe_lines(flat), describe_lines(flat)};
  return layer.run(call, function.get());
}

template <class Op>
bool pooling(const Op& op, const Call& call) {
  const ops::PoolingGeometry g = op.geometry(call);
  const PoolingDescriptor window = takes(call) && fits_32_bits(g) ? describe_pooling(g) : nullptr;
  if (!window) return false;
  const Layer<cudnnPoolingForward, cudnnPoolingBackward> layer{
      "cuDNN's pooling", describe_images(g), describe_responses(g, g.channels)};
  return layer.run(call, window.get());
}

template <class Op>
bool lrn(const Op& op, const Call& call) {
  const LrnDescriptor window = describe_lrn(op.options());
  if (!window || !takes(call)) return false;
  const ops::AxisSplit g = op.geometry(call).split;
  const Layer<cudnnLRNCrossChannelForward, cudnnLRNCrossChannelBackward> layer{
      "cuDNN's LRN", describe_lines(g), describe_lines(g)};
  return layer.run(call, window.get(), CUDNN_LRN_CROSS_CHANNEL_DIM1);
}

cudnnSoftmaxAlgorithm_t algorithm_of(const ops::SoftmaxAttributes& op) {
  return op.logarithm() ? CUDNN_SOFTMAX_LOG : CUDNN_SOFTMAX_ACCURATE;
}

bool softmax(const ops::Softmax& op, const Call& call) {
  if (!takes(call)) return false;
  const TensorDescriptor lines = describe_lines(op.geometry(call));
  const cuda::DeviceCall at(call);
  return finish(cudnnSoftmaxForward(handle(), algorithm_of(op), CUDNN_SOFTMAX_MODE_CHANNEL, &one,
                                    lines.get(), at.in(), &zero, lines.get(), at.out()),
                "cudnnSoftmaxForward");
}

bool softmax_backward(const ops::SoftmaxBackward& op, const Call& call) {
  if (!takes(call)) return false;
  const TensorDescriptor lines = describe_lines(op.geometry(call));
  const cuda::DeviceCall at(call);
  return finish(cudnnSoftmaxBackward(handle(), algorithm_of(op), CUDNN_SOFTMAX_MODE_CHANNEL, &one,
                                     lines.get(), at.in(0), lines.get(), at.in(1), &zero,
                                     lines.get(), at.out()),
                "cudnnSoftmaxBackward");
}

}  // namespace

std::vector<Kernel> layer_kernels() {
  return {kernel<ops::Unary, activation>(), kernel<ops::UnaryBackward, activation>(),
          kernel<ops::Pooling, pooling>(),  kernel<ops::PoolingBackward, pooling>(),
          kernel<ops::Lrn, lrn>(),          kernel<ops::LrnBackward, lrn>(),
          kernel<ops::Softmax, softmax>(),  kernel<ops::SoftmaxBackward, softmax_backward>()};
}

}  // namespace oprt::cudnn
