// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

namespace oprt {

/// A block of a device's memory. Both copies have finished when they return.
class DeviceBuffer {
 public:
  virtual ~DeviceBuffer() = default;
  virtual void* address() const = 0;
  virtual void upload(const void* host) = 0;
  virtual void download(void* host) const = 0;
};

using DeviceAllocator = std::unique_ptr<DeviceBuffer> (*)(std::size_t bytes);

/// A tensor's bytes: on the host, on a device, or both. Each side is allocated at its first use,
/// and copied to only when it is read while stale. Readers may share a Storage; the engine keeps a
/// writer alone with it.
class Storage {
 public:
  explicit Storage(std::size_t bytes) : bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }

  /// Aligned to 64 bytes. Throws Error if the machine has too little memory.
  const void* read_host();
  const void* read_device(DeviceAllocator allocate);

  /// For a caller that overwrites every byte: the old values are not brought over.
  void* write_host();
  void* write_device(DeviceAllocator allocate);

 private:
  struct Free {
    void operator()(void* memory) const noexcept;
  };
  enum class Stale { neither, host, device };

  void* host();

  std::size_t bytes_;
  std::mutex mutex_;
  std::unique_ptr<void, Free> host_;
  std::unique_ptr<DeviceBuffer> device_;
  Stale stale_ = Stale::device;
};

}  // namespace oprt
