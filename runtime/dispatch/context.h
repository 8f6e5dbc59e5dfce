// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

#include "dispatch/operator.h"

// Every error of an operator reads "name: cause [inputs; attributes]". Call these in a catch block.

namespace oprt {

[[noreturn]] void rethrow_in_context(const Operator& op, const Call& call);
[[noreturn]] void rethrow_in_context(std::string_view name, const Tensors& inputs);

}  // namespace oprt
