// SPDX-License-Identifier: Apache-2.0
#include "ops/arange.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/shape.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string Arange::attributes() const {
  return concat("start=", start_, ", stop=", stop_, ", step=", step_, ", dtype=", dtype_);
}

Types Arange::infer(const Types& /*inputs*/) const {
  require_numeric("the result", dtype_);
  if (!std::isfinite(start_) || !std::isfinite(stop_) || !std::isfinite(step_) || step_ == 0) {
    throw Error("start, stop and step must be finite, and the step not 0");
  }
  const double count = std::max(std::ceil((stop_ - start_) / step_), 0.0);
  if (count >= 0x1p63) throw Error(concat("a length of ", count, " overflows 64 bits"));
  return {{{static_cast<Index>(count)}, dtype_}};
}

void Arange::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::arange(double start, double stop, double step, DType dtype) {
  return invoke<ops::Arange>({}, start, stop, step, dtype);
}
