// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "oprt/dtype.h"
#include "oprt/shape.h"

namespace oprt {

/// A handle to an array in row-major order. Copies of a handle share the array.
///
/// Shape and type are known at once; the values may still be on their way. Reading them waits, and
/// throws the Error of any operator that they depend on. Values move between host and GPU by
/// themselves. Any thread may use a tensor, and operations on it take effect in the order of the
/// calls.
class Tensor {
 public:
  /// No array, as for a bias that is left out. Every member but defined() throws Error.
  Tensor() = default;

  /// Copies `values`, which must have as many elements as `shape`.
  template <class T = float>
  static Tensor from(const Shape& shape, const std::vector<T>& values) {
    return from_memory(shape, dtype_of<T>(), values.data(), values.size());
  }

  /// A float32 tensor with `value` in every element.
  static Tensor full(const Shape& shape, float value);

  bool defined() const { return data_ != nullptr; }
  const Shape& shape() const;
  DType dtype() const;

  /// Waits for the values and copies them out. `T` must match dtype().
  template <class T = float>
  std::vector<T> to_vector() const {
    wait();
    std::vector<T> values(static_cast<std::size_t>(shape().elements()));
    to_memory(dtype_of<T>(), values.data());
    return values;
  }

  /// Waits for the values.
  void wait() const;

  /// Overwrites the values with those of `source`, which must have the same shape and type.
  /// Operators called earlier still see the old values. An error held by this tensor goes too.
  void assign(const Tensor& source);

 private:
  friend struct TensorData;

  static Tensor from_memory(const Shape& shape, DType dtype, const void* values, std::size_t count);
  void to_memory(DType dtype, void* values) const;

  std::shared_ptr<struct TensorData> data_;
};

/// Waits for every operator called so far, on any thread. Throws the earliest error that no read
/// has thrown yet, and forgets the others.
void wait_all();

}  // namespace oprt
