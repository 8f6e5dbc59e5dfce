// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "core/memory.h"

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

/// An order of the elements in host memory that a back end prefers to row-major.
class Layout {
 public:
  virtual ~Layout() = default;
  virtual std::size_t bytes() const = 0;
  virtual bool equals(const Layout& other) const = 0;
  virtual void pack(const void* row_major, void* packed) const = 0;
  virtual void unpack(const void* packed, void* row_major) const = 0;
  /// Packs straight from another layout, or returns false to have it done by way of row-major.
  virtual bool repack(const Layout& from, const void* source, void* packed) const = 0;
};

using LayoutPtr = std::shared_ptr<const Layout>;

/// A tensor's values: row-major on the host, on a device, or packed in a Layout. A form is made
/// when it is first read and kept until the next write, so a weight is packed once, and a result
/// passes from kernel to kernel as it was written. Readers may share a Storage; the engine keeps a
/// writer alone with it.
class Storage {
 public:
  explicit Storage(std::size_t bytes) : bytes_(bytes) {}

  std::size_t bytes() const { return bytes_; }

  /// Aligned to 64 bytes. Throws Error if the machine has too little memory.
  const void* read_host();
  const void* read_device(DeviceAllocator allocate);
  const void* read_packed(const LayoutPtr& layout);

  /// For a caller that overwrites every byte: the old values are not brought over.
  void* write_host();
  void* write_device(DeviceAllocator allocate);
  void* write_packed(const LayoutPtr& layout);

  /// For a caller that changes the values where they are.
  void* modify_host();

  /// That of the last write. Null if it was row-major.
  LayoutPtr written_layout();

  /// Takes the values of `other`, which has the same size, and leaves it with none.
  void take(Storage& other);

  /// The same for the bytes that `other` has in the layout `theirs`, which then count as `ours`.
  /// The caller may change them.
  void* take_packed(Storage& other, const LayoutPtr& theirs, const LayoutPtr& ours);

  /// Gives up the values and their memory.
  void release();

 private:
  struct Packed {
    LayoutPtr layout;
    Block block;
  };

  // These need the mutex held.
  void* fresh_host();
  Packed& fresh_packed(const LayoutPtr& layout);
  void outdate();

  std::size_t bytes_;
  std::mutex mutex_;
  Block host_;
  std::unique_ptr<DeviceBuffer> device_;
  std::vector<Packed> packed_;  ///< All fresh.
  bool host_is_fresh_ = false;
  bool device_is_fresh_ = false;
  bool written_packed_ = false;  ///< Into the first of `packed_`.
};

}  // namespace oprt
