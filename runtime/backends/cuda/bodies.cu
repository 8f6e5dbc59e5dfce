// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/bodies.h"
#include "backends/cuda/device_run.cuh"
#include "backends/cuda/own_kernels.h"

std::vector<oprt::Kernel> oprt::cuda::own_kernels() {
  return bodies<DeviceRun>();
}
