// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "oprt/backend.h"

namespace oprt {

/// Fills the outputs with NaN, or 90 if they are not floating, so that an element which a kernel
/// leaves out cannot pass by luck.
void poison_outputs(const Call& call);

/// Runs the reference on the inputs of `call`, whose outputs a kernel of `backend` has written.
/// Throws an Error with the worst element and both of its values if any element is further off than
/// the operator's tolerance. A NaN on either side never passes; an infinity must be matched
/// exactly.
void compare_with_reference(const Operator& op, const Call& call, Backend backend);

}  // namespace oprt
