// SPDX-License-Identifier: Apache-2.0
#include "dispatch/call.h"

#include <algorithm>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

std::size_t count_floats(const TensorData& tensor) {
  if (tensor.dtype != DType::float32)
    throw Error(concat("a kernel took ", tensor.dtype, " for float32"));
  return tensor.shape.elements();
}

}  // namespace

const Shape& Call::input_shape(std::size_t index) const {
  return inputs.at(index)->shape;
}

const Shape& Call::output_shape(std::size_t index) const {
  return outputs.at(index)->shape;
}

Reader Call::reader(std::size_t index) const {
  return index < inputs.size() ? inputs[index]->reader() : Reader{};
}

Writer Call::writer(std::size_t index) const {
  Writer writer = outputs.at(index)->writer();
  if (!tolerances.empty()) {
    writer.tolerances = static_cast<float*>(tolerances[index]->storage.modify_host());
  }
  return writer;
}

bool Call::is_float32() const {
  const auto holds_floats = [](const auto& tensor) { return tensor->dtype == DType::float32; };
  return std::ranges::all_of(inputs, holds_floats) && std::ranges::all_of(outputs, holds_floats);
}

std::span<const float> Call::input(std::size_t index) const {
  TensorData& tensor = *inputs.at(index);
  return {static_cast<const float*>(tensor.storage.read_host()), count_floats(tensor)};
}

std::span<float> Call::output(std::size_t index) const {
  TensorData& tensor = *outputs.at(index);
  return {static_cast<float*>(tensor.storage.write_host()), count_floats(tensor)};
}

}  // namespace oprt
