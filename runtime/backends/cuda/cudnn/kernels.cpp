// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/descriptors.h"
#include "backends/cuda/cudnn/list.h"
#include "backends/cuda/device.h"
#include "backends/size_guard.h"
#include "core/text.h"
#include "ops/activation.h"
#include "ops/batch_norm.h"
#include "ops/softmax.h"

namespace oprt::cuda::cudnn {
namespace {

// cuDNN computes output = alpha * result + beta * output, and with beta 0 does not read the output.
constexpr float one = 1;
constexpr float zero = 0;

cudnnHandle_t handle() {
  thread_local const auto owned = [] {
    cudnnHandle_t raw = nullptr;
    check(cudnnCreate(&raw), "cudnnCreate");
    Handle<cudnnHandle_t, cudnnDestroy> created(raw);
    check(cudnnSetStream(raw, stream()), "cudnnSetStream");
    return created;
  }();
  return owned.get();
}

/// False if cuDNN does not do this case. Throws Error for any other failure.
bool supported(cudnnStatus_t status, std::string_view function) {
  if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) return false;
  check(status, function);
  return true;
}

/// supported(), and waits for the work that the call queued.
bool finish(cudnnStatus_t status, std::string_view function) {
  const bool done = supported(status, function);
  synchronize();
  return done;
}

bool add_bias(const Addresses& at, std::int64_t filters, const TensorDescriptor& y) {
  if (!at.bias()) return true;
  const auto bias = describe_tensor({1, filters, 1, 1});
  return finish(cudnnAddTensor(handle(), &one, bias.get(), at.bias(), &one, y.get(), at.output),
                "cudnnAddTensor");
}

bool convolution(const ops::Convolution& op, const Call& call) {
  const auto g = op.geometry(call.input_shape(0), call.input_shape(1));
  if (!fits_32_bits(call) || !fits_32_bits(g)) return false;
  const auto x = describe_tensor(call.input_shape(0));
  const auto weight = describe_filter(call.input_shape(1));
  const auto y = describe_tensor(call.output_shape());
  const auto operation = describe_convolution(g);
  const Addresses at = on_device(call);
  // Not FFT or Winograd, whose rounding errors are outside the tolerance of a sum.
  for (const auto algorithm : {CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
                               CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM}) {
    std::size_t bytes = 0;
    if (!supported(
            cudnnGetConvolutionForwardWorkspaceSize(handle(), x.get(), weight.get(),
                                                    operation.get(), y.get(), algorithm, &bytes),
            "cudnnGetConvolutionForwardWorkspaceSize")) {
      continue;
    }
    const auto workspace = bytes > 0 ? allocate(bytes) : nullptr;
    if (finish(cudnnConvolutionForward(handle(), &one, x.get(), at.inputs[0], weight.get(),
                                       at.inputs[1], operation.get(), algorithm,
                                       workspace ? workspace->address() : nullptr, bytes, &zero,
                                       y.get(), at.output),
               "cudnnConvolutionForward")) {
      return add_bias(at, g.filters, y);
    }
  }
  return false;
}

bool batch_norm(const ops::BatchNorm& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto g = op.geometry(call.input_shape(0));
  const auto data = describe_tensor({g.outer, g.length, g.inner, 1});
  const auto channels = describe_tensor({1, g.length, 1, 1});
  const Addresses at = on_device(call);
  return finish(cudnnBatchNormalizationForwardInference(
                    handle(), CUDNN_BATCHNORM_SPATIAL, &one, &zero, data.get(), at.inputs[0],
                    data.get(), at.output, channels.get(), at.inputs[1], at.inputs[2], at.inputs[3],
                    at.inputs[4], op.epsilon()),
                "cudnnBatchNormalizationForwardInference");
}

bool activation(const ops::Activation& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto data = describe_tensor({1, 1, 1, call.output_shape().elements()});
  const auto operation = describe_activation(op.kind());
  const Addresses at = on_device(call);
  return finish(cudnnActivationForward(handle(), operation.get(), &one, data.get(), at.inputs[0],
                                       &zero, data.get(), at.output),
                "cudnnActivationForward");
}

bool pooling(const ops::Pooling& op, const Call& call) {
  const auto g = op.geometry(call.input_shape(0));
  if (!fits_32_bits(call) || !fits_32_bits(g)) return false;
  const auto x = describe_tensor(call.input_shape(0));
  const auto y = describe_tensor(call.output_shape());
  const auto operation = describe_pooling(g);
  const Addresses at = on_device(call);
  return finish(cudnnPoolingForward(handle(), operation.get(), &one, x.get(), at.inputs[0], &zero,
                                    y.get(), at.output),
                "cudnnPoolingForward");
}

bool softmax(const ops::Softmax& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto g = op.geometry(call.input_shape(0));
  const auto data = describe_tensor({g.outer, g.length, g.inner, 1});
  const Addresses at = on_device(call);
  return finish(cudnnSoftmaxForward(handle(), CUDNN_SOFTMAX_ACCURATE, CUDNN_SOFTMAX_MODE_CHANNEL,
                                    &one, data.get(), at.inputs[0], &zero, data.get(), at.output),
                "cudnnSoftmaxForward");
}

}  // namespace
}  // namespace oprt::cuda::cudnn

oprt::cuda::CudnnPart oprt::cuda::cudnn_part() {
  return {.kernels =
              {
                  kernel<ops::Activation, cudnn::activation>(),
                  kernel<ops::BatchNorm, cudnn::batch_norm>(),
                  kernel<ops::Convolution, cudnn::convolution>(),
                  kernel<ops::Pooling, cudnn::pooling>(),
                  kernel<ops::Softmax, cudnn::softmax>(),
              },
          .libraries = {{"cudnn", concat(CUDNN_MAJOR, ".", CUDNN_MINOR, ".", CUDNN_PATCHLEVEL)}}};
}
