// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "core/elements.h"
#include "core/storage.h"
#include "engine/variable.h"
#include "oprt/tensor.h"

namespace oprt {

/// Why a tensor may not be written in place just now. Names are string literals.
struct RecordingMarks {
  std::atomic<int> holds{0};                    ///< By tapes, on any thread.
  std::atomic<const char*> held_by{nullptr};    ///< The last operator. Null if it is only watched.
  std::atomic<const char*> result_of{nullptr};  ///< Set while a tape holds it as a result.
};

/// What a Tensor is a handle to. Once a handle exists, only engine work that has claimed `variable`
/// may touch the values.
struct TensorData {
  /// Allocates no values yet. Throws Error if their size in bytes overflows 64 bits.
  TensorData(const Shape& lengths, DType type);

  static Tensor handle(std::shared_ptr<TensorData> data);
  /// Throws Error if `tensor` is not defined.
  static const std::shared_ptr<TensorData>& of(const Tensor& tensor);

  /// The values on the host. See Storage.
  Reader reader() { return {storage.read_host(), dtype}; }
  Writer writer() { return {storage.write_host(), dtype}; }

  const Shape shape;
  const DType dtype;
  bool is_placeholder = false;  ///< Set before there is a handle.
  Storage storage;
  RecordingMarks marks;
  const VariablePtr variable = std::make_shared<Variable>();
};

using TensorDataPtr = std::shared_ptr<TensorData>;

/// Throws Error, starting with `writer`, if `target` may not be written in place.
void require_writable(std::string_view writer, const TensorData& target);

/// Tensor::assign, with errors that start with `writer`, such as "+=".
void write_in_place(std::string_view writer, const Tensor& target, const Tensor& source);

}  // namespace oprt
