// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/blas.h"

#include <cublas_v2.h>

#include "backends/cuda/device.h"
#include "backends/handle.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cuda {
namespace {

void check(cublasStatus_t status, std::string_view function) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw Error(concat(function, " failed: ", cublasGetStatusName(status)));
  }
}

// A new handle takes scalars from the host and computes in true float32, without TF32.
cublasHandle_t handle() {
  thread_local const auto owned = [] {
    cublasHandle_t raw = nullptr;
    check(cublasCreate(&raw), "cublasCreate");
    Handle<cublasHandle_t, cublasDestroy> created(raw);
    check(cublasSetStream(raw, stream()), "cublasSetStream");
    return created;
  }();
  return owned.get();
}

}  // namespace

void multiply(const Product& product) {
  const float one = 1;
  check(
      cublasSgemm_64(handle(), CUBLAS_OP_T, CUBLAS_OP_N, product.m, product.n, product.k, &one,
                     product.a, product.lda, product.b, product.ldb, &one, product.c, product.ldc),
      "cublasSgemm_64");
}

std::string cublas_version() {
  return concat(CUBLAS_VER_MAJOR, ".", CUBLAS_VER_MINOR, ".", CUBLAS_VER_PATCH);
}

}  // namespace oprt::cuda
