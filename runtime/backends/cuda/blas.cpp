// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/blas.h"

#include <cublas_v2.h>

#include "backends/cuda/device.h"
#include "backends/cuda/gemm.h"
#include "backends/cuda/own_kernels.h"
#include "backends/handle.h"
#include "core/text.h"
#include "oprt/error.h"
#include "ops/fully_connected.h"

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
    cudaStream_t ours = stream();  // First, so that it outlives the handle.
    cublasHandle_t raw = nullptr;
    check(cublasCreate(&raw), "cublasCreate");
    Handle<cublasHandle_t, cublasDestroy> created(raw);
    check(cublasSetStream(raw, ours), "cublasSetStream");
    return created;
  }();
  return owned.get();
}

cublasOperation_t order(const Gemm::Matrices& x) {
  return x.transpose ? CUBLAS_OP_T : CUBLAS_OP_N;
}

/// The third input, if there is one, is a bias for each column.
bool multiply(const ops::MatmulGeometry& g, const Call& call) {
  if (!call.is_float32()) return false;
  const DeviceCall at(call);
  if (at.in(2)) fill_with_bias({g.rows, g.columns, 1}, at.in(2), at.out());
  const float one = 1;
  const float kept = at.in(2) ? 1 : 0;
  for (const Gemm& p : plan_products(g)) {
    check(cublasSgemmStridedBatched_64(handle(), order(p.a), order(p.b), p.m, p.n, p.k, &one,
                                       at.in(1) + p.a.start, p.a.leading, p.a.stride,
                                       at.in(0) + p.b.start, p.b.leading, p.b.stride, &kept,
                                       at.out() + p.c.start, p.c.leading, p.c.stride, p.count),
          "cublasSgemmStridedBatched_64");
  }
  synchronize();
  return true;
}

bool matmul(const ops::Matmul& op, const Call& call) {
  return multiply(op.geometry(call), call);
}

bool fully_connected(const ops::FullyConnected& /*op*/, const Call& call) {
  return multiply(ops::FullyConnected::geometry(call), call);
}

}  // namespace

std::vector<Kernel> cublas_kernels() {
  return {kernel<ops::Matmul, matmul>(), kernel<ops::FullyConnected, fully_connected>()};
}

std::string cublas_version() {
  return concat(CUBLAS_VER_MAJOR, ".", CUBLAS_VER_MINOR, ".", CUBLAS_VER_PATCH);
}

}  // namespace oprt::cuda
