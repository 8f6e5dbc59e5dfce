// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "dispatch/operator.h"

namespace oprt::graph {

/// The position of a value in Program::values.
using ValueId = std::size_t;

struct Node {
  OperatorPtr op;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  std::string_view caller;  ///< See Call.

  /// The operator, if it is an `Op`. Else null.
  template <class Op>
  const Op* as() const {
    return dynamic_cast<const Op*>(op.get());
  }
};

/// Operators in an order in which they can run. The outputs need every one of them.
struct Program {
  /// A constant, which nothing else can write to, or a placeholder for what is computed.
  Tensors values;
  std::vector<Node> nodes;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;

  bool is_constant(ValueId id) const { return !values[id].is_placeholder(); }
  /// Whether the inputs of `node` after its first are all constants.
  bool has_constant_parameters(const Node& node) const;
  /// For each value, how often a node or the list of outputs names it.
  std::vector<int> count_uses() const;
  Tensors values_of(const std::vector<ValueId>& ids) const;
};

using TensorFunction = std::function<Tensors(const Tensors&)>;

/// The operators that `function` applies to placeholders like `examples`. What it does to other
/// tensors is computed at once, and becomes a constant. Its constants are the function's own.
Program trace(const TensorFunction& function, const Tensors& examples);

/// Calls the operators of a Program once more, inside trace(), so that a pass can put others in
/// their place. Whatever the outputs then no longer need is dropped.
class Replay {
 public:
  Replay(const Program& program, const Tensors& inputs);

  Tensor& operator[](ValueId id) { return values_[id]; }
  /// Calls the operator of `node` as it is.
  void repeat(const Node& node);
  Tensors outputs() const;

 private:
  const Program* program_;
  Tensors values_;
};

/// Traces `visit` as it goes through the nodes of `program`.
Program rewrite(const Program& program, const std::function<void(const Node&, Replay&)>& visit);

}  // namespace oprt::graph
