// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace oprt::cuda {

/// Keeps freed blocks for the next request of their size, because cudaMalloc and cudaFree stall the
/// whole GPU. It gives them all back when the GPU runs short.
class DevicePool {
 public:
  using Allocate = std::function<void*(std::size_t)>;  ///< Gives null if there is no room.
  using Free = std::function<void(void*)>;

  DevicePool(Allocate allocate, Free free)
      : allocate_(std::move(allocate)), free_(std::move(free)) {}

  /// Throws Error if there is no room.
  void* take(std::size_t bytes);

  /// No work on the GPU may still be using it.
  void give(void* address, std::size_t bytes);

 private:
  Allocate allocate_;
  Free free_;
  std::mutex mutex_;
  std::map<std::size_t, std::vector<void*>> waiting_;
};

}  // namespace oprt::cuda
