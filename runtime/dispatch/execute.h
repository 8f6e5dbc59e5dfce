// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/dispatch.h"
#include "dispatch/operator.h"

namespace oprt {

/// Computes the outputs of `call` on this thread, with the first kernel that takes it, else with
/// the reference. The caller has the engine's leave to use the tensors.
void execute(const Operator& op, const Call& call, const Dispatch& dispatch);

}  // namespace oprt
