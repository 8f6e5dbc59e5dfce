// SPDX-License-Identifier: Apache-2.0
#include "dispatch/execute.h"

#include <algorithm>

#include "dispatch/backends.h"
#include "dispatch/context.h"
#include "dispatch/debug_check.h"

namespace oprt {
namespace {

bool is_empty(const TensorDataPtr& tensor) {
  return tensor->shape.elements() == 0;
}

bool run_kernel(const Operator& op, const Call& call, const Dispatch& dispatch) {
  if (std::ranges::any_of(call.inputs, is_empty) || std::ranges::any_of(call.outputs, is_empty)) {
    return false;
  }
  const KernelSet& set = *dispatch.kernels;
  for (const Kernel& kernel : set.kernels) {
    if (kernel.operator_type != &typeid(op)) continue;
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

}  // namespace

void execute(const Operator& op, const Call& call, const Dispatch& dispatch) {
  if (std::ranges::all_of(call.outputs, is_empty)) return;
  try {
    if (run_kernel(op, call, dispatch)) return;
    op.reference(call);
    ++find_kernels(Backend::reference)->ran;
  } catch (...) {
    rethrow_in_context(op, call);
  }
}

}  // namespace oprt
