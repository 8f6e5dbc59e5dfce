// SPDX-License-Identifier: Apache-2.0
#include "dispatch/execute.h"

#include <algorithm>

#include "dispatch/backends.h"
#include "dispatch/context.h"
#include "dispatch/debug_check.h"
#include "dispatch/hooks.h"

namespace oprt {
namespace {

class Announcement {
 public:
  explicit Announcement(const OperatorName& op) { announce_operator(&op); }
  Announcement(const Announcement&) = delete;
  Announcement& operator=(const Announcement&) = delete;
  ~Announcement() { announce_operator(nullptr); }
};

bool is_empty(const TensorDataPtr& tensor) {
  return tensor->shape.elements() == 0;
}

bool run_kernel(const Operator& op, const Call& call, const KernelSet& set, bool debug_check) {
  if (std::ranges::any_of(call.inputs, is_empty) || std::ranges::any_of(call.outputs, is_empty)) {
    return false;
  }
  for (const Kernel& kernel : set.kernels) {
    if (kernel.operator_type != &typeid(op)) continue;
    if (debug_check) poison_outputs(call);
    if (!kernel.run(op, call)) continue;
    ++set.ran;
    if (debug_check) {
      ++set.compared;
      compare_with_reference(op, call, set.backend);
    }
    return true;
  }
  return false;
}

/// Gives the back end that did the work.
Backend compute(const Operator& op, const Call& call, const Dispatch& dispatch) {
  const KernelSet& chosen = *dispatch.kernels;
  if (run_kernel(op, call, chosen, dispatch.debug_check)) return chosen.backend;
  const KernelSet& fallback = *find_kernels(Backend::reference);
  if (&chosen == &fallback || !run_kernel(op, call, fallback, dispatch.debug_check)) {
    op.reference(call);
    ++fallback.ran;
  }
  return Backend::reference;
}

}  // namespace

void execute(const Operator& op, const Call& call, const Dispatch& dispatch) {
  if (std::ranges::all_of(call.outputs, is_empty)) return;
  const OperatorName name{op.name(), call.caller == op.name() ? "" : call.caller};
  const Announcement announcement(name);
  try {
    if (is_profiling()) {
      const auto start = std::chrono::steady_clock::now();
      record_event(name, compute(op, call, dispatch), start);
    } else {
      compute(op, call, dispatch);
    }
  } catch (...) {
    rethrow_in_context(op, call);
  }
}

}  // namespace oprt
