// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/kernels.h"

#include "backends/onednn/api.h"
#include "core/text.h"
#include "dispatch/backends.h"
#include "ops/batch_norm.h"
#include "ops/binary.h"
#include "ops/concatenate.h"
#include "ops/convolution.h"
#include "ops/fully_connected.h"
#include "ops/fused_convolution.h"
#include "ops/group_norm.h"
#include "ops/layer_norm.h"
#include "ops/lrn.h"
#include "ops/matmul.h"
#include "ops/pooling.h"
#include "ops/prelu.h"
#include "ops/quantize.h"
#include "ops/reduce.h"
#include "ops/resize.h"
#include "ops/rnn.h"
#include "ops/softmax.h"
#include "ops/unary.h"

namespace oprt::onednn {
namespace {

std::vector<Kernel> all_kernels() {
  return {
      kernel<ops::Binary, binary>(),
      kernel<ops::Concatenate, concatenate>(),
      kernel<ops::Convolution, convolution>(),
      kernel<ops::TransposedConvolution, transposed_convolution>(),
      kernel<ops::ConvolutionWeightGradient, convolution_weight_gradient>(),
      kernel<ops::Unary, unary>(),
      kernel<ops::UnaryBackward, unary_backward>(),
      kernel<ops::GroupNorm, instance_norm>(),
      kernel<ops::GroupNormBackward, instance_norm_backward>(),
      kernel<ops::Lrn, lrn>(),
      kernel<ops::LrnBackward, lrn_backward>(),
      kernel<ops::BatchNorm, batch_norm>(),
      kernel<ops::BatchNormTraining, batch_norm_training>(),
      kernel<ops::BatchNormBackward, batch_norm_backward>(),
      kernel<ops::LayerNorm, layer_norm>(),
      kernel<ops::LayerNormBackward, layer_norm_backward>(),
      kernel<ops::GroupNorm, group_norm>(),
      kernel<ops::GroupNormBackward, group_norm_backward>(),
      kernel<ops::Pooling, pooling>(),
      kernel<ops::PoolingBackward, pooling_backward>(),
      kernel<ops::Matmul, matmul>(),
      kernel<ops::FullyConnected, fully_connected>(),
      kernel<ops::Reduce, reduce>(),
      kernel<ops::FusedConvolution, fused_convolution>(),
      kernel<ops::Prelu, prelu>(),
      kernel<ops::Resize, resize>(),
      kernel<ops::ResizeBackward, resize_backward>(),
      kernel<ops::Rnn, rnn>(),
      kernel<ops::RnnBackward, rnn_backward>(),
      kernel<ops::Rescale, rescale>(),
      kernel<ops::Softmax, softmax>(),
      kernel<ops::SoftmaxBackward, softmax_backward>(),
  };
}

/// Of the library that was loaded.
std::string version() {
  const dnnl_version_t* loaded = dnnl_version();
  return concat(loaded->major, ".", loaded->minor, ".", loaded->patch);
}

}  // namespace
}  // namespace oprt::onednn

const oprt::KernelSet* oprt::onednn_kernels() {
  static const auto* const set = new KernelSet{
      .backend = Backend::onednn,
      .kernels = onednn::all_kernels(),
      .libraries = {{"onednn", onednn::version()}},
      .int8_weight_limit = onednn::int8_weight_limit(),
  };
  return set;
}
