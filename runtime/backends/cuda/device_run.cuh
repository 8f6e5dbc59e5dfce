// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <algorithm>

#include "backends/cuda/device.h"
#include "backends/cuda/device_call.h"

namespace oprt::cuda {

template <class Body>
__global__ void for_each_index(Index count, const Body body) {
  const Index step = static_cast<Index>(gridDim.x) * blockDim.x;
  const Index first = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  for (Index i = first; i < count; i += step) body(i);
}

/// Queues `body(i)` on this thread's stream, for each i below `count`.
template <class Body>
void launch(Index count, const Body& body) {
  constexpr Index threads = 128;  // Even a body with the most registers fits.
  constexpr Index most_blocks = 65535;
  if (count <= 0) return;
  const auto blocks = static_cast<unsigned>(std::min((count - 1) / threads + 1, most_blocks));
  for_each_index<<<blocks, static_cast<unsigned>(threads), 0, stream()>>>(count, body);
  check(cudaGetLastError(), "a kernel launch");
}

/// The GPU's counterpart of HostRun.
class DeviceRun : public DeviceCall {
 public:
  using DeviceCall::DeviceCall;

  template <class Body>
  void for_each(Index count, Index /*cost*/, const Body& body) {
    launch(count, body);
  }

  static void finish() { synchronize(); }
};

}  // namespace oprt::cuda
