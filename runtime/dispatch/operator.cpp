// SPDX-License-Identifier: Apache-2.0
#include "dispatch/operator.h"

#include "oprt/error.h"

namespace oprt {

Operator::~Operator() = default;

std::string Operator::attributes() const {
  return {};
}

Tensors Operator::backward(const Backward& /*pass*/) const {
  throw Error("it has no gradient");
}

}  // namespace oprt
