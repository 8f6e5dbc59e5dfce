// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/device.h"

#include "backends/handle.h"
#include "core/tensor_data.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cuda {
namespace {

std::string describe(cudaError_t status) {
  return concat(cudaGetErrorString(status), " (", cudaGetErrorName(status), ")");
}

class Buffer final : public DeviceBuffer {
 public:
  explicit Buffer(std::size_t bytes) : bytes_(bytes) {
    void* raw = nullptr;
    check(cudaMalloc(&raw, bytes), concat("cudaMalloc of ", bytes, " bytes"));
    memory_.reset(raw);
  }

  void* address() const override { return memory_.get(); }
  void upload(const void* host) override { copy(address(), host, cudaMemcpyHostToDevice); }
  void download(void* host) const override { copy(host, address(), cudaMemcpyDeviceToHost); }

 private:
  // Plain cudaMemcpy may return before an upload has landed, and our streams would not wait for it.
  void copy(void* to, const void* from, cudaMemcpyKind direction) const {
    check(cudaMemcpyAsync(to, from, bytes_, direction, stream()), "cudaMemcpyAsync");
    synchronize();
  }

  std::size_t bytes_;
  Handle<void*, cudaFree> memory_;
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

Addresses on_device(const Call& call) {
  Addresses at{};
  for (const auto& input : call.inputs) {
    at.inputs.push_back(static_cast<const float*>(input->storage.read_device(allocate)));
  }
  at.output = static_cast<float*>(call.outputs.front()->storage.write_device(allocate));
  return at;
}

}  // namespace oprt::cuda
