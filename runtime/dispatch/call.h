// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/tensor_data.h"

namespace oprt {

/// The tensors of one execution of an operator. They have passed its infer().
struct Call {
  std::vector<TensorDataPtr> inputs;   ///< Optional ones that were left out are not here.
  std::vector<TensorDataPtr> outputs;  ///< Never among the inputs. Every element must be written.
  /// Under the debug check, where the reference puts the tolerances of each output.
  std::vector<TensorDataPtr> tolerances{};
  /// The public function that was called, if this operator is only a part of it.
  std::string_view caller{};
  /// An input that nothing reads afterwards, so that a kernel may take its storage.
  const TensorData* expendable = nullptr;

  const Shape& input_shape(std::size_t index = 0) const;
  const Shape& output_shape(std::size_t index = 0) const;

  /// Values of any type, on the host. An input that was left out gives a null Reader.
  Reader reader(std::size_t index = 0) const;
  Writer writer(std::size_t index = 0) const;

  /// For kernels, which take float32 alone.
  bool is_float32() const;
  std::span<const float> input(std::size_t index = 0) const;
  std::span<float> output(std::size_t index = 0) const;
};

}  // namespace oprt
