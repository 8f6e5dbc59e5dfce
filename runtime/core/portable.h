// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

/// Marks a function or lambda that runs on the host and, compiled by nvcc, on a GPU too.
#ifdef __CUDACC__
#define OPRT_PORTABLE __host__ __device__
#else
#define OPRT_PORTABLE
#endif

namespace oprt {

/// Every length, count and position of elements.
using Index = std::int64_t;

}  // namespace oprt
