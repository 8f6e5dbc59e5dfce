// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "backends/cuda/addresses.h"
#include "backends/cuda/elements.h"
#include "ops/activation.h"
#include "ops/add.h"
#include "ops/batch_norm.h"
#include "ops/convolution.h"
#include "ops/fully_connected.h"
#include "ops/pooling.h"
#include "ops/softmax.h"

// From an operator to the arguments of its kernel. Nothing here calls CUDA.

namespace oprt::cuda {

ConvolutionElement plan(const ops::Convolution& op, const Call& call, const Addresses& at);
PoolingElement plan(const ops::Pooling& op, const Call& call, const Addresses& at);
BatchNormElement plan(const ops::BatchNorm& op, const Call& call, const Addresses& at);
ActivationElement plan(const ops::Activation& op, const Call& call, const Addresses& at);
AddElement plan(const ops::Add& op, const Call& call, const Addresses& at);
SoftmaxElement plan(const ops::Softmax& op, const Call& call, const Addresses& at);

/// `start`, then C += transpose(A) * B, in BLAS's column-major terms: A is k by m, B is k by n.
struct Product {
  BiasElement start;
  std::int64_t m;
  std::int64_t n;
  std::int64_t k;
  const float* a;
  std::int64_t lda;
  const float* b;
  std::int64_t ldb;
  float* c;
  std::int64_t ldc;
};

Product plan(const ops::FullyConnected& op, const Call& call, const Addresses& at);

}  // namespace oprt::cuda
