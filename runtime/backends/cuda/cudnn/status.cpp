// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/cudnn/status.h"

#include "backends/cuda/device.h"
#include "backends/handle.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cudnn {

static_assert(CUDNN_MAJOR >= 9, "oprt needs cuDNN 9 or later");

void check(cudnnStatus_t status, std::string_view function) {
  if (status != CUDNN_STATUS_SUCCESS) {
    throw Error(concat(function, " failed: ", cudnnGetErrorString(status)));
  }
}

bool supported(cudnnStatus_t status, std::string_view function) {
  if (CUDNN_STATUS_CATEGORY(status) == CUDNN_STATUS_NOT_SUPPORTED) return false;
  check(status, function);
  return true;
}

bool finish(cudnnStatus_t status, std::string_view function) {
  const bool done = supported(status, function);
  cuda::synchronize();
  return done;
}

cudnnHandle_t handle() {
  thread_local const auto owned = [] {
    cudaStream_t ours = cuda::stream();  // First, so that it outlives the handle.
    cudnnHandle_t raw = nullptr;
    check(cudnnCreate(&raw), "cudnnCreate");
    Handle<cudnnHandle_t, cudnnDestroy> created(raw);
    check(cudnnSetStream(raw, ours), "cudnnSetStream");
    return created;
  }();
  return owned.get();
}

}  // namespace oprt::cudnn
