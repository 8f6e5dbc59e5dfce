// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dispatch/call.h"
#include "oprt/tensor.h"

namespace oprt {

using Tensors = std::vector<Tensor>;

struct TensorType {
  Shape shape;
  DType dtype;

  bool operator==(const TensorType&) const = default;
};

using Types = std::vector<TensorType>;

/// One recorded execution of an operator, on the way back.
struct Backward {
  Tensors inputs;
  Tensors outputs;
  Tensors gradients;         ///< Of the outputs. Defined for each floating one.
  std::vector<bool> wanted;  ///< For each input, whether its gradient is needed. One at least is.

  const Tensor& x() const { return inputs.front(); }
  const Tensor& y() const { return outputs.front(); }
  const Tensor& dy() const { return gradients.front(); }
  bool wants(std::size_t input) const { return input < wanted.size() && wanted[input]; }
};

/// The mathematics of an operator, with its attributes. Back ends add only speed.
/// Errors thrown here give just the cause: invoke() adds name, shapes and attributes.
class Operator {
 public:
  /// `name` is a string literal: the function of the public API, or that with `_backward`.
  explicit Operator(std::string_view name) : name_(name) {}
  virtual ~Operator();

  std::string_view name() const { return name_; }

  /// For messages, such as "axis=1".
  virtual std::string attributes() const;

  /// The outputs. Throws Error if the inputs and attributes do not fit together.
  virtual Types infer(const Types& inputs) const = 0;

  /// What kernels are compared with, so plain and exact matter more than fast: it computes in
  /// double and rounds once, and gives Writer::set the tolerance of each element. Not called if
  /// every output is empty.
  virtual void reference(const Call& call) const = 0;

  /// The gradients of the inputs, written with other operators. One that is zero or not wanted may
  /// be undefined, or left off the end. Unless overridden, throws Error.
  virtual Tensors backward(const Backward& pass) const;

  /// Whether its outputs count as constants, so that a Tape does not record it.
  virtual bool stops_gradient() const { return false; }

 private:
  std::string_view name_;
};

using OperatorPtr = std::shared_ptr<const Operator>;

}  // namespace oprt
