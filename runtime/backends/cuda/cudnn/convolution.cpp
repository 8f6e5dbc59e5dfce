// SPDX-License-Identifier: Apache-2.0
#include <algorithm>

#include "backends/cuda/cudnn/autotune.h"
#include "backends/cuda/cudnn/descriptors.h"
#include "backends/cuda/cudnn/families.h"
#include "backends/cuda/cudnn/status.h"
#include "backends/cuda/device.h"
#include "backends/cuda/own_kernels.h"
#include "ops/fused_convolution.h"

namespace oprt::cudnn {
namespace {

// cuDNN's three passes have functions of one form: two arrays in, the convolution, one array out.
// None may use FFT or Winograd, whose rounding errors are outside the tolerance of a sum.

struct Forward {
  using Result = cudnnConvolutionFwdAlgoPerf_t;
  static constexpr auto pass = ConvolutionPass::forward;
  static constexpr auto time = cudnnFindConvolutionForwardAlgorithm;
  static constexpr auto guess = cudnnGetConvolutionForwardAlgorithm_v7;
  static constexpr auto workspace = cudnnGetConvolutionForwardWorkspaceSize;
  static constexpr auto run = cudnnConvolutionForward;
  static constexpr std::array allowed = {CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM,
                                         CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_PRECOMP_GEMM,
                                         CUDNN_CONVOLUTION_FWD_ALGO_GEMM};
};

struct BackwardData {
  using Result = cudnnConvolutionBwdDataAlgoPerf_t;
  static constexpr auto pass = ConvolutionPass::backward_data;
  static constexpr auto time = cudnnFindConvolutionBackwardDataAlgorithm;
  static constexpr auto guess = cudnnGetConvolutionBackwardDataAlgorithm_v7;
  static constexpr auto workspace = cudnnGetConvolutionBackwardDataWorkspaceSize;
  static constexpr auto run = cudnnConvolutionBackwardData;
  static constexpr std::array allowed = {CUDNN_CONVOLUTION_BWD_DATA_ALGO_0,
                                         CUDNN_CONVOLUTION_BWD_DATA_ALGO_1};
};

struct BackwardWeight {
  using Result = cudnnConvolutionBwdFilterAlgoPerf_t;
  static constexpr auto pass = ConvolutionPass::backward_weight;
  static constexpr auto time = cudnnFindConvolutionBackwardFilterAlgorithm;
  static constexpr auto guess = cudnnGetConvolutionBackwardFilterAlgorithm_v7;
  static constexpr auto workspace = cudnnGetConvolutionBackwardFilterWorkspaceSize;
  static constexpr auto run = cudnnConvolutionBackwardFilter;
  static constexpr std::array allowed = {CUDNN_CONVOLUTION_BWD_FILTER_ALGO_0,
                                         CUDNN_CONVOLUTION_BWD_FILTER_ALGO_1,
                                         CUDNN_CONVOLUTION_BWD_FILTER_ALGO_3};
};

Autotuner& autotuner() {
  static auto* const instance = new Autotuner(Environment());
  return *instance;
}

/// `arrays` are the descriptors, in the order of the pass's functions.
template <class Pass, class... Arrays>
std::vector<Algorithm> search(bool timed, Arrays... arrays) {
  constexpr int room = 32;
  std::vector<typename Pass::Result> results(room);
  int count = 0;
  // A timed search takes memory of its own, which the pool may be holding.
  if (!timed ||
      Pass::time(handle(), arrays..., room, &count, results.data()) != CUDNN_STATUS_SUCCESS) {
    cudaGetLastError();
    if (!supported(Pass::guess(handle(), arrays..., room, &count, results.data()),
                   "cuDNN's choice of a convolution")) {
      return {};
    }
  }
  results.resize(count);
  std::vector<Algorithm> found;
  for (const auto& result : results) {
    std::size_t bytes = 0;
    if (result.status == CUDNN_STATUS_SUCCESS &&
        std::ranges::count(Pass::allowed, result.algo) > 0 &&
        supported(Pass::workspace(handle(), arrays..., result.algo, &bytes),
                  "cuDNN's workspace for a convolution")) {
      found.push_back({result.algo, bytes});
    }
  }
  return found;
}

template <class Descriptor>
struct Input {
  Descriptor descriptor;
  const float* values;
};

/// Queues the pass, into output 0.
template <class Pass, class First, class Second, class Output>
bool convolve(const ops::ConvolutionGeometry& g, cuda::DeviceCall& at, const Input<First>& first,
              const Input<Second>& second, const Output& output) {
  const ConvolutionDescriptor convolution = describe_convolution(g);
  if (!convolution) return false;
  const std::optional<Algorithm> chosen = autotuner().choose(Pass::pass, g, [&](bool timed) {
    return search<Pass>(timed, first.descriptor.get(), second.descriptor.get(), convolution.get(),
                        output.get());
  });
  if (!chosen) return false;
  return supported(Pass::run(handle(), &one, first.descriptor.get(), first.values,
                             second.descriptor.get(), second.values, convolution.get(),
                             static_cast<decltype(Pass::Result::algo)>(chosen->number),
                             at.scratch<std::byte>(static_cast<Index>(chosen->workspace)),
                             chosen->workspace, &zero, output.get(), at.out()),
                   "cuDNN's convolution");
}

using TensorInput = Input<TensorDescriptor>;
using FilterInput = Input<FilterDescriptor>;

bool sum_responses(const ops::ConvolutionGeometry& g, cuda::DeviceCall& at) {
  return takes(at.call()) && fits_32_bits(g) &&
         convolve<Forward>(g, at, TensorInput{describe_images(g), at.in(0)},
                           FilterInput{describe_filter(g), at.in(1)},
                           describe_responses(g, g.filters));
}

bool finish_with_bias(const cuda::DeviceCall& at) {
  if (at.in(2)) cuda::add_bias(ops::split_at(at.call().output_shape(), 1), at.in(2), at.out());
  cuda::synchronize();
  return true;
}

bool convolution(const ops::Convolution& op, const Call& call) {
  cuda::DeviceCall at(call);
  return sum_responses(op.geometry(call), at) && finish_with_bias(at);
}

bool fused_convolution(const ops::FusedConvolution& op, const Call& call) {
  cuda::DeviceCall at(call);
  if (!sum_responses(op.geometry(call), at)) return false;
  cuda::apply_epilogue(op, at);
  cuda::synchronize();
  return true;
}

bool transposed_convolution(const ops::TransposedConvolution& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  cuda::DeviceCall at(call);
  return takes(call) && fits_32_bits(g) &&
         convolve<BackwardData>(g, at, FilterInput{describe_filter(g), at.in(1)},
                                TensorInput{describe_responses(g, g.filters), at.in(0)},
                                describe_images(g)) &&
         finish_with_bias(at);
}

bool weight_gradient(const ops::ConvolutionWeightGradient& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  cuda::DeviceCall at(call);
  return takes(call) && fits_32_bits(g) &&
         convolve<BackwardWeight>(g, at, TensorInput{describe_images(g), at.in(0)},
                                  TensorInput{describe_responses(g, g.filters), at.in(1)},
                                  describe_filter(g)) &&
         finish_with_bias(at);
}

}  // namespace

std::vector<Kernel> convolution_kernels() {
  return {kernel<ops::Convolution, convolution>(),
          kernel<ops::FusedConvolution, fused_convolution>(),
          kernel<ops::TransposedConvolution, transposed_convolution>(),
          kernel<ops::ConvolutionWeightGradient, weight_gradient>()};
}

}  // namespace oprt::cudnn
