// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <memory>
#include <vector>

#include "dispatch/operator.h"
#include "oprt/tensor.h"

namespace oprt {

/// Checks `inputs` against the rules of `op`, and pushes it to the engine for the current back end.
/// Every error, now or on a worker, reads "name: cause [input shapes; attributes]".
std::vector<Tensor> invoke(const std::shared_ptr<const Operator>& op,
                           const std::vector<Tensor>& inputs);

/// For an operator with one output.
template <class Op, class... Attributes>
Tensor invoke(const std::vector<Tensor>& inputs, const Attributes&... attributes) {
  return oprt::invoke(std::make_shared<const Op>(attributes...), inputs).front();
}

}  // namespace oprt
