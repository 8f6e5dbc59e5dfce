// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "backends/cuda/plan.h"

namespace oprt::cuda {

/// Queues the matrix product, though not its `start`, on this thread's stream.
void multiply(const Product& product);

std::string cublas_version();

}  // namespace oprt::cuda
