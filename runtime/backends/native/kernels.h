// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "dispatch/kernel_set.h"

/// Compiles a function for several instruction sets, of which the loader picks one. That happens
/// before ThreadSanitizer has started.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define OPRT_VECTORISED [[gnu::target_clones("default", "arch=x86-64-v3", "arch=x86-64-v4")]]
#else
#define OPRT_VECTORISED
#endif

// oprt's own float32 loops, for common cases that no library does quickly. Every build has them.
namespace oprt::native {

using Kernels = std::vector<Kernel>;

Kernels correlation_kernels();
Kernels element_kernels();
Kernels l2_kernels();
Kernels lrn_kernels();
Kernels norm_kernels();
Kernels patch_kernels();
Kernels row_kernels();
Kernels sampling_kernels();

/// `others`, and then all of those.
Kernels with_native_kernels(Kernels others = {});

}  // namespace oprt::native
