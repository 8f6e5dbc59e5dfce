// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/device.h"

#include "backends/cuda/pool.h"
#include "backends/handle.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cuda {
namespace {

std::string describe(cudaError_t status) {
  return concat(cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

void* ask_driver(std::size_t bytes) {
  void* address = nullptr;
  const cudaError_t status = cudaMalloc(&address, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "cudaMalloc");
  return address;
}

/// Never destroyed, because static tensors may outlive it.
DevicePool& pool() {
  static auto* const instance =
      new DevicePool(ask_driver, [](void* address) { check(cudaFree(address), "cudaFree"); });
  return *instance;
}

class Buffer final : public DeviceBuffer {
 public:
  explicit Buffer(std::size_t bytes) : bytes_(bytes), address_(pool().take(bytes)) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() override { pool().give(address_, bytes_); }

  void* address() const override { return address_; }
  void upload(const void* host) override { copy(address(), host, cudaMemcpyHostToDevice); }
  void download(void* host) const override { copy(host, address(), cudaMemcpyDeviceToHost); }

 private:
  // Plain cudaMemcpy may return before an upload has landed, and our streams would not wait for it.
  void copy(void* to, const void* from, cudaMemcpyKind direction) const {
    check(cudaMemcpyAsync(to, from, bytes_, direction, stream()), "cudaMemcpyAsync");
    synchronize();
  }

  std::size_t bytes_;
  void* address_;
};

}  // namespace

std::string why_no_gpu() {
  int count = 0;  // Left alone when the call fails.
  if (const cudaError_t status = cudaGetDeviceCount(&count); status != cudaSuccess) {
    cudaGetLastError();
    return concat("no usable GPU: ", describe(status));
  }
  return count > 0 ? "" : "no GPU is visible";
}

void check(cudaError_t status, std::string_view function) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch on this thread would report it again.
  throw Error(concat(function, " failed: ", describe(status)));
}

cudaStream_t stream() {
  thread_local const auto owned = [] {
    cudaStream_t raw = nullptr;
    check(cudaStreamCreateWithFlags(&raw, cudaStreamNonBlocking), "cudaStreamCreateWithFlags");
    return Handle<cudaStream_t, cudaStreamDestroy>(raw);
  }();
  return owned.get();
}

void synchronize() {
  check(cudaStreamSynchronize(stream()), "cudaStreamSynchronize");
}

std::unique_ptr<DeviceBuffer> allocate(std::size_t bytes) {
  return std::make_unique<Buffer>(bytes);
}

}  // namespace oprt::cuda
