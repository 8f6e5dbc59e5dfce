// SPDX-License-Identifier: Apache-2.0
#include "dispatch/invoke.h"

#include <algorithm>

#include "backends/backends.h"
#include "core/tensor_data.h"
#include "core/text.h"
#include "dispatch/debug_check.h"
#include "dispatch/dispatch.h"
#include "engine/engine.h"
#include "oprt/error.h"

namespace oprt {
namespace {

std::string in_context(const Operator& op, const Call& call, std::string_view cause) {
  std::string context;
  for (const auto& input : call.inputs) {
    context += concat(context.empty() ? "inputs " : ", ", input ? to_text(input->shape) : "none");
  }
  if (const std::string attributes = op.attributes(); !attributes.empty()) {
    context += concat("; ", attributes);
  }
  return concat(op.name(), ": ", cause, " [", context, "]");
}

/// Call from a catch block.
[[noreturn]] void rethrow_in_context(const Operator& op, const Call& call) {
  try {
    throw;
  } catch (const Error& error) {
    throw Error(in_context(op, call, error.message()), error);
  } catch (const std::exception& error) {
    throw Error(in_context(op, call, error.what()));
  } catch (...) {
    throw Error(in_context(op, call, "an exception of unknown type"));
  }
}

void add_outputs(const Operator& op, Call& call) {
  std::vector<Shape> shapes;
  std::vector<DType> dtypes;
  for (const auto& input : call.inputs) {
    if (!input) throw Error(concat("input ", shapes.size() + 1, " is not defined"));
    shapes.push_back(input->shape);
    dtypes.push_back(input->dtype);
  }
  const DType dtype = op.output_dtype(dtypes);
  for (const Shape& shape : op.output_shapes(shapes)) {
    call.outputs.push_back(std::make_shared<TensorData>(shape, dtype));
  }
}

bool is_empty(const std::shared_ptr<TensorData>& tensor) {
  return tensor->shape.elements() == 0;
}

bool run_kernel(const Operator& op, const Call& call, const Dispatch& dispatch) {
  if (std::ranges::any_of(call.inputs, is_empty) || std::ranges::any_of(call.outputs, is_empty)) {
    return false;
  }
  const KernelSet& set = *dispatch.kernels;
  for (const Kernel& kernel : set.kernels) {
    if (kernel.operator_name != op.name()) continue;
    if (dispatch.debug_check) poison_outputs(call);
    if (!kernel.run(op, call)) continue;
    ++set.ran;
    if (dispatch.debug_check) {
      ++set.compared;
      compare_with_reference(op, call, set.backend);
    }
    return true;
  }
  return false;
}

void run_operator(const Operator& op, const Call& call, const Dispatch& dispatch) {
  if (std::ranges::all_of(call.outputs, is_empty)) return;
  try {
    if (run_kernel(op, call, dispatch)) return;
    op.reference(call);
    ++find_kernels(Backend::reference)->ran;
  } catch (...) {
    rethrow_in_context(op, call);
  }
}

std::vector<VariablePtr> variables_of(const std::vector<std::shared_ptr<TensorData>>& tensors) {
  std::vector<VariablePtr> variables;
  variables.reserve(tensors.size());
  for (const auto& tensor : tensors) variables.push_back(tensor->variable);
  return variables;
}

}  // namespace

std::vector<Tensor> invoke(const std::shared_ptr<const Operator>& op,
                           const std::vector<Tensor>& inputs) {
  Call call;
  for (const Tensor& input : inputs) {
    call.inputs.push_back(input.defined() ? TensorData::of(input) : nullptr);
  }
  try {
    add_outputs(*op, call);
  } catch (...) {
    rethrow_in_context(*op, call);
  }
  global_engine().push(
      [op, call, dispatch = current_dispatch()] { run_operator(*op, call, dispatch); },
      variables_of(call.inputs), variables_of(call.outputs));

  std::vector<Tensor> outputs(call.outputs.size());
  std::ranges::transform(call.outputs, outputs.begin(), TensorData::handle);
  return outputs;
}

}  // namespace oprt
