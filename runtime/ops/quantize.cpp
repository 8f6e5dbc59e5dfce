// SPDX-License-Identifier: Apache-2.0
#include "ops/quantize.h"

#include "core/text.h"

namespace oprt::ops {

std::string Rescale::attributes() const {
  return concat("factor=", factor_, " output=", output_);
}

Types Rescale::infer(const Types& inputs) const {
  return {{inputs[0].shape, output_}};
}

void Rescale::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops
