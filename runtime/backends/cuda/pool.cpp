// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/pool.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cuda {
namespace {

std::size_t rounded_up(std::size_t bytes) {
  constexpr std::size_t unit = 512;
  return (std::clamp<std::size_t>(bytes, 1, SIZE_MAX - unit) + unit - 1) / unit * unit;
}

}  // namespace

void* DevicePool::take(std::size_t bytes) {
  const std::size_t size = rounded_up(bytes);
  const std::scoped_lock lock(mutex_);
  if (std::vector<void*>& blocks = waiting_[size]; !blocks.empty()) {
    void* const address = blocks.back();
    blocks.pop_back();
    return address;
  }
  if (void* address = allocate_(size)) return address;
  for (const auto& [ignored, blocks] : std::exchange(waiting_, {}))
    std::ranges::for_each(blocks, free_);
  if (void* address = allocate_(size)) return address;
  throw Error(concat("cannot allocate ", bytes, " bytes on the GPU"));
}

void DevicePool::give(void* address, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  waiting_[rounded_up(bytes)].push_back(address);
}

}  // namespace oprt::cuda
