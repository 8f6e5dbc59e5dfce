// SPDX-License-Identifier: Apache-2.0
#include "dispatch/invoke.h"

#include <algorithm>

#include "core/text.h"
#include "dispatch/dispatch.h"
#include "dispatch/execute.h"
#include "dispatch/recorder.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {
namespace {

thread_local std::string_view current_caller;

void add_outputs(const Operator& op, Call& call) {
  Types types;
  types.reserve(call.inputs.size());
  bool placeholders = false;
  for (const auto& input : call.inputs) {
    types.push_back({input->shape, input->dtype});
    placeholders = placeholders || input->is_placeholder;
  }
  for (const auto& [shape, dtype] : op.infer(types)) {
    call.outputs.push_back(std::make_shared<TensorData>(shape, dtype));
    call.outputs.back()->is_placeholder = placeholders;
  }
}

/// The first input, if no handle and no other call is left that could read it.
const TensorData* forsaken_input(const Call& call) {
  if (call.inputs.empty() || call.inputs.front().use_count() > 1) return nullptr;
  // Dropping a reference synchronises with those who dropped theirs, which use_count() does not.
  return TensorDataPtr(call.inputs.front()).get();
}

std::vector<VariablePtr> variables_of(const std::vector<TensorDataPtr>& tensors) {
  std::vector<VariablePtr> variables;
  variables.reserve(tensors.size());
  for (const auto& tensor : tensors) variables.push_back(tensor->variable);
  return variables;
}

}  // namespace

Tensors invoke_operator(const OperatorPtr& op, const Tensors& inputs) {
  Call call{.inputs = {}, .outputs = {}, .caller = current_caller};
  call.inputs.reserve(inputs.size());
  for (const Tensor& input : inputs) {
    call.inputs.push_back(input.defined() ? TensorData::of(input) : nullptr);
  }
  try {
    require_defined(inputs);
    add_outputs(*op, call);
  } catch (...) {
    if (!current_caller.empty()) throw;  // It adds its own context.
    rethrow_in_context(*op, call);
  }
  if (Recorder* recorder = active_recorder()) recorder->record(op, call);

  Tensors outputs(call.outputs.size());
  std::ranges::transform(call.outputs, outputs.begin(), TensorData::handle);
  if (outputs.front().is_placeholder()) return outputs;

  const auto reads = variables_of(call.inputs);
  const auto writes = variables_of(call.outputs);
  global_engine().push(
      [op, call = std::move(call), dispatch = current_dispatch()]() mutable {
        // The debug check needs every input again after the kernel.
        if (!dispatch.debug_check) call.expendable = forsaken_input(call);
        execute(*op, call, dispatch);
      },
      reads, writes);
  return outputs;
}

Tensors with_optional(Tensors required, const Tensor& optional) {
  if (optional.defined()) required.push_back(optional);
  return required;
}

CallerScope::CallerScope(std::string_view name) : is_outermost_(current_caller.empty()) {
  if (is_outermost_) current_caller = name;
}

CallerScope::~CallerScope() {
  if (is_outermost_) current_caller = {};
}

void require_defined(const Tensors& inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].defined()) throw Error(concat("input ", i + 1, " is not defined"));
  }
}

}  // namespace oprt
