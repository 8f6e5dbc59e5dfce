// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>
#include <vector>

#include "dispatch/kernel_set.h"

namespace oprt::cuda {

/// Matrix products in float32.
std::vector<Kernel> cublas_kernels();

std::string cublas_version();

}  // namespace oprt::cuda
