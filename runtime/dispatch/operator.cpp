// SPDX-License-Identifier: Apache-2.0
#include "dispatch/operator.h"

#include "core/tensor_data.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt {

const Shape& Call::input_shape(std::size_t index) const {
  return inputs.at(index)->shape;
}

const Shape& Call::output_shape(std::size_t index) const {
  return outputs.at(index)->shape;
}

std::span<const float> Call::input(std::size_t index) const {
  return inputs.at(index)->read_floats();
}

std::span<float> Call::output(std::size_t index) const {
  return outputs.at(index)->write_floats();
}

DType Operator::output_dtype(std::span<const DType> inputs) const {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i] != DType::float32) {
      throw Error(concat("input ", i + 1, " is ", inputs[i], ", but must be float32"));
    }
  }
  return DType::float32;
}

}  // namespace oprt
