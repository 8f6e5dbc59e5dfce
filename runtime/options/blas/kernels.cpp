// SPDX-License-Identifier: Apache-2.0
#include "options/blas/kernels.h"

#include <cblas.h>

#include <sstream>

#include "backends/native/kernels.h"
#include "dispatch/backends.h"

namespace oprt {
namespace {

/// Its configuration starts like "OpenBLAS 0.3.21".
std::string openblas_version() {
  std::istringstream words(openblas_get_config());
  std::string version;
  words >> version >> version;
  return version;
}

}  // namespace

const KernelSet* reference_kernels() {
  static const auto* const set =
      new KernelSet{.backend = Backend::reference,
                    .kernels = native::with_native_kernels(
                        {kernel<ops::Matmul, blas::matmul>(),
                         kernel<ops::FullyConnected, blas::fully_connected>(),
                         kernel<ops::Convolution, blas::convolution>(),
                         kernel<ops::FusedConvolution, blas::fused_convolution>(),
                         kernel<ops::TransposedConvolution, blas::transposed_convolution>(),
                         kernel<ops::ConvolutionWeightGradient, blas::weight_gradient>()}),
                    .libraries = {{"openblas", openblas_version()}}};
  return set;
}

}  // namespace oprt
