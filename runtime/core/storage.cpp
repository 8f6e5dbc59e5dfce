// SPDX-License-Identifier: Apache-2.0
#include "core/storage.h"

#include <sys/sysinfo.h>

#include <cstdint>
#include <cstdlib>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

constexpr std::size_t alignment = 64;

std::size_t memory_and_swap() {
  struct sysinfo machine{};
  if (sysinfo(&machine) != 0) return SIZE_MAX;
  return (machine.totalram + machine.totalswap) * machine.mem_unit;
}

}  // namespace

void Storage::Free::operator()(void* memory) const noexcept {
  std::free(memory);
}

void* Storage::host() {
  if (host_) return host_.get();
  // A kernel that overcommits would grant more than there is, and kill the process on first use.
  static const std::size_t limit = memory_and_swap();
  if (bytes_ <= limit) {
    host_.reset(std::aligned_alloc(alignment, (bytes_ / alignment + 1) * alignment));
  }
  if (!host_) throw Error(concat("cannot allocate ", bytes_, " bytes"));
  return host_.get();
}

const void* Storage::read_host() {
  const std::scoped_lock lock(mutex_);
  if (stale_ == Stale::host) {
    device_->download(host());
    stale_ = Stale::neither;
  }
  return host();
}

const void* Storage::read_device(DeviceAllocator allocate) {
  const std::scoped_lock lock(mutex_);
  if (!device_) device_ = allocate(bytes_);
  if (stale_ == Stale::device) {
    device_->upload(host());
    stale_ = Stale::neither;
  }
  return device_->address();
}

void* Storage::write_host() {
  const std::scoped_lock lock(mutex_);
  void* memory = host();
  stale_ = Stale::device;
  return memory;
}

void* Storage::write_device(DeviceAllocator allocate) {
  const std::scoped_lock lock(mutex_);
  if (!device_) device_ = allocate(bytes_);
  stale_ = Stale::host;
  return device_->address();
}

}  // namespace oprt
