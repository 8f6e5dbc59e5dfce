// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/device_call.h"

#include "backends/cuda/device.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt::cuda {

DeviceCall::~DeviceCall() {
  // A kernel that got this far without an error has already waited, and checked the status.
  cudaStreamSynchronize(stream());
}

Reader DeviceCall::input(std::size_t index) const {
  if (index >= call_->inputs.size()) return {};
  TensorData& x = *call_->inputs[index];
  return {x.storage.read_device(allocate), x.dtype};
}

Writer DeviceCall::output(std::size_t index) const {
  TensorData& y = *call_->outputs.at(index);
  return {y.storage.write_device(allocate), y.dtype};
}

Alarm DeviceCall::alarm() {
  if (!alarm_) {
    const Alarm::State quiet{};
    alarm_ = &reserve(1, sizeof quiet);
    alarm_->upload(&quiet);
  }
  return {static_cast<Alarm::State*>(alarm_->address())};
}

std::optional<double> DeviceCall::raised() const {
  Alarm::State state{};
  if (alarm_) alarm_->download(&state);
  return state.raised != 0 ? std::optional(state.value) : std::nullopt;
}

DeviceBuffer& DeviceCall::reserve(Index count, std::size_t size) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) {
    throw Error(concat("cannot allocate ", count, " values of ", size, " bytes on the GPU"));
  }
  return *scratch_.emplace_back(allocate(bytes));
}

}  // namespace oprt::cuda
