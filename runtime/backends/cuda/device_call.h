// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "core/storage.h"
#include "dispatch/host_run.h"

namespace oprt::cuda {

/// The memory of one Call on the GPU. Its members mean what HostRun's do.
class DeviceCall {
 public:
  explicit DeviceCall(const Call& call) : call_(&call) {}
  DeviceCall(const DeviceCall&) = delete;
  DeviceCall& operator=(const DeviceCall&) = delete;

  /// Waits for the stream, so that after an error too the pool gets no memory that is in use.
  ~DeviceCall();

  const Call& call() const { return *call_; }
  Reader input(std::size_t index = 0) const;
  Writer output(std::size_t index = 0) const;

  // For libraries, which are given float32 alone.
  const float* in(std::size_t index = 0) const {
    return static_cast<const float*>(input(index).data);
  }
  float* out(std::size_t index = 0) const { return static_cast<float*>(output(index).data); }

  template <class T>
  T* scratch(Index count) {
    return static_cast<T*>(reserve(count, sizeof(T)).address());
  }

  template <class T>
  const T* table(const std::vector<T>& values) {
    DeviceBuffer& copy = reserve(std::ssize(values), sizeof(T));
    if (!values.empty()) copy.upload(values.data());
    return static_cast<const T*>(copy.address());
  }

  Alarm alarm();
  std::optional<double> raised() const;

 private:
  DeviceBuffer& reserve(Index count, std::size_t size);

  const Call* call_;
  std::vector<std::unique_ptr<DeviceBuffer>> scratch_;
  DeviceBuffer* alarm_ = nullptr;
};

}  // namespace oprt::cuda
