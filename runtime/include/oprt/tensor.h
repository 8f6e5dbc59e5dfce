// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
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
    if constexpr (std::is_same_v<T, bool>) {
      const std::vector<std::uint8_t> bytes(values.begin(), values.end());
      return from_memory(shape, DType::boolean, bytes.data(), bytes.size());
    } else {
      return from_memory(shape, dtype_of<T>(), values.data(), values.size());
    }
  }

  /// Copies elements of any type, in this machine's byte order.
  static Tensor from_bytes(const Shape& shape, DType dtype, std::span<const std::byte> bytes);

  /// A float32 tensor with `value` in every element.
  static Tensor full(const Shape& shape, float value);
  static Tensor full(const Shape& shape, double value, DType dtype);

  /// A shape and a type with no values. An operator that is given one checks its arguments and
  /// gives placeholders, so shapes of any size can be worked out in no time or memory.
  static Tensor placeholder(const Shape& shape, DType dtype = DType::float32);

  bool defined() const { return data_ != nullptr; }
  bool is_placeholder() const;
  const Shape& shape() const;
  DType dtype() const;

  /// Waits for the values and copies them out. `T` must match dtype().
  template <class T = float>
  std::vector<T> to_vector() const {
    wait();
    using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>;
    std::vector<Stored> values(static_cast<std::size_t>(shape().elements()));
    to_memory(dtype_of<T>(), values.data());
    if constexpr (std::is_same_v<T, bool>) {
      return {values.begin(), values.end()};
    } else {
      return values;
    }
  }

  // These wait too, and take any type.
  std::vector<std::byte> to_bytes() const;
  std::vector<double> to_doubles() const;
  std::vector<std::int64_t> to_integers() const;  ///< Fractions go towards zero.
  double item() const;                            ///< The only element.

  /// Waits for the values.
  void wait() const;

  /// Overwrites the values with those of `source`, which must have the same shape and type.
  /// Operators called earlier still see the old values. An error held by this tensor goes too.
  /// See Tape for what may not be written while it records.
  void assign(const Tensor& source);

 private:
  friend struct TensorData;

  static Tensor from_memory(const Shape& shape, DType dtype, const void* values, std::size_t count);
  void to_memory(DType dtype, void* values) const;

  std::shared_ptr<struct TensorData> data_;
};

/// Tensors by name, such as the weights of a network.
using Parameters = std::map<std::string, Tensor>;

/// Waits for every operator called so far, on any thread. Throws the earliest error that no read
/// has thrown yet, and forgets the others.
void wait_all();

}  // namespace oprt
