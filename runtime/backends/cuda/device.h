// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/storage.h"

// The first visible GPU. Each thread has a stream of its own, and every kernel waits for it before
// returning, so the engine's order is the only order needed.

namespace oprt::cuda {

/// Empty if there is a GPU to run on. Safe to call with no driver.
std::string why_no_gpu();

/// Throws Error, naming `function`, unless `status` is success.
void check(cudaError_t status, std::string_view function);

cudaStream_t stream();

/// Waits for this thread's stream, and throws the error of any kernel on it.
void synchronize();

/// From the pool. No work on the GPU may still be using it when it is destroyed.
std::unique_ptr<DeviceBuffer> allocate(std::size_t bytes);

}  // namespace oprt::cuda
