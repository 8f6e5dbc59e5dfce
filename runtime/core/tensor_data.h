// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <span>

#include "core/storage.h"
#include "engine/variable.h"
#include "oprt/tensor.h"

namespace oprt {

/// What a Tensor is a handle to. Once a handle exists, only engine work that has claimed `variable`
/// may touch the values.
struct TensorData {
  /// Allocates no values yet. Throws Error if their size in bytes overflows 64 bits.
  TensorData(const Shape& lengths, DType type);

  static Tensor handle(std::shared_ptr<TensorData> data);
  /// Throws Error if `tensor` is not defined.
  static const std::shared_ptr<TensorData>& of(const Tensor& tensor);

  /// The values of a float32 tensor, on the host. See Storage.
  std::span<const float> read_floats();
  std::span<float> write_floats();

  const Shape shape;
  const DType dtype;
  Storage storage;
  const VariablePtr variable = std::make_shared<Variable>();
};

}  // namespace oprt
