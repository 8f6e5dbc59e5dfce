// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oprt/dtype.h"
#include "oprt/shape.h"

namespace oprt {

struct TensorData;

/// The tensors of one execution of an operator. Their shapes have passed its shape rule.
struct Call {
  std::vector<std::shared_ptr<TensorData>> inputs;  ///< A bias that was left out is not here.
  std::vector<std::shared_ptr<TensorData>> outputs;

  const Shape& input_shape(std::size_t index) const;
  const Shape& output_shape(std::size_t index = 0) const;

  /// Float32 values on the host. A kernel must write every element of an output.
  std::span<const float> input(std::size_t index) const;
  std::span<float> output(std::size_t index = 0) const;
};

/// The mathematics of an operator, with its attributes. Back ends add only speed.
/// Errors thrown here give just the cause: invoke() adds name, shapes and attributes.
class Operator {
 public:
  virtual ~Operator() = default;

  /// As in the public API. Each operator also has it as `id`, by which kernels are listed.
  virtual std::string_view name() const = 0;

  /// For messages, such as "axis=1".
  virtual std::string attributes() const { return {}; }

  /// Throws Error if the shapes and attributes do not fit together. Touches no values.
  virtual std::vector<Shape> output_shapes(std::span<const Shape> inputs) const = 0;

  /// Unless overridden, accepts and gives float32 only.
  virtual DType output_dtype(std::span<const DType> inputs) const;

  /// What kernels are compared with, so plain and exact matter more than fast: it computes in
  /// double and rounds once.
  virtual void reference(const Call& call) const = 0;

  /// Writes into each output element how far a correct float32 kernel may be from the reference.
  virtual void tolerance(const Call& call) const = 0;
};

}  // namespace oprt
