// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "dispatch/context.h"
#include "dispatch/operator.h"

namespace oprt {

/// Checks `inputs` against the rules of `op`, pushes it to the engine for the current back end, and
/// shows it to this thread's Recorder.
Tensors invoke_operator(const OperatorPtr& op, const Tensors& inputs);

/// Makes an `Op` of `attributes`, and gives all its outputs.
template <class Op, class... Attributes>
Tensors invoke_all(const Tensors& inputs, Attributes&&... attributes) {
  return invoke_operator(OperatorPtr(new Op(std::forward<Attributes>(attributes)...)), inputs);
}

/// For an operator with one output.
template <class Op, class... Attributes>
Tensor invoke(const Tensors& inputs, Attributes&&... attributes) {
  return invoke_all<Op>(inputs, std::forward<Attributes>(attributes)...).front();
}

/// `required`, and then `optional` if it is defined.
Tensors with_optional(Tensors required, const Tensor& optional);

/// Names the outermost composed operator that this thread is in.
class CallerScope {
 public:
  explicit CallerScope(std::string_view name);
  CallerScope(const CallerScope&) = delete;
  CallerScope& operator=(const CallerScope&) = delete;
  ~CallerScope();

  bool is_outermost() const { return is_outermost_; }

 private:
  bool is_outermost_;
};

/// Throws Error for the first that is not defined.
void require_defined(const Tensors& inputs);

/// An operator that `body` writes with others. Its errors and theirs, now or at the read, bear
/// `name`, a string literal. Each of `inputs` must be defined.
template <class Body>
auto compose(std::string_view name, const Tensors& inputs, const Body& body) {
  const CallerScope scope(name);
  try {
    require_defined(inputs);
    return body();
  } catch (...) {
    if (!scope.is_outermost()) throw;
    rethrow_in_context(name, inputs);
  }
}

}  // namespace oprt
