// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <utility>

namespace oprt {

/// Host memory for values, aligned to 64 bytes and not initialised. A freed block waits in a pool
/// for the next request of about its size, so repeated work asks nothing of the system.
class Block {
 public:
  Block() = default;
  /// Throws Error if the machine has too little memory.
  explicit Block(std::size_t bytes);
  Block(Block&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(other.bytes_) {}
  Block& operator=(Block&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Block();

  explicit operator bool() const { return data_ != nullptr; }

  template <class T = void>
  T* get() const {
    return static_cast<T*>(data_);
  }

 private:
  void* data_ = nullptr;
  std::size_t bytes_ = 0;
};

/// The bytes that were asked for, by all Blocks together.
struct MemoryUse {
  std::size_t now = 0;
  std::size_t peak = 0;  ///< Since reset_peak_memory().
};

MemoryUse memory_use();
void reset_peak_memory();

}  // namespace oprt
