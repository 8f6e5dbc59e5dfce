// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string>

#include "dispatch/kernel_set.h"

namespace oprt {

/// Null if `backend` was not built. The set lives as long as the process.
const KernelSet* find_kernels(Backend backend);

/// Empty if `backend` can run.
std::string why_unavailable(Backend backend);

Backend fastest_cpu_backend();

// Each is defined in its back end's folder when the option is on, and in absent/ when it is off.
// So the linker makes the choice, and no other file is compiled differently.
const KernelSet* reference_kernels();  ///< Never null. Its own loops, and BLAS.
const KernelSet* onednn_kernels();
const KernelSet* cuda_kernels();

}  // namespace oprt
