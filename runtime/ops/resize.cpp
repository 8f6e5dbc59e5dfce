// SPDX-License-Identifier: Apache-2.0
#include "ops/resize.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "ops/checks.h"
#include "ops/enum_name.h"

namespace oprt::ops {

std::string ResizeAttributes::attributes() const {
  std::string scales;
  for (const double scale : options_.scale) scales += concat(scales.empty() ? "" : ", ", scale);
  return concat(
      "size=", options_.size, " scale=(", scales,
      ") interpolation=", enum_name(options_.interpolation, {"nearest", "linear", "cubic"}),
      " coordinates=",
      enum_name(options_.coordinates, {"half_pixel", "pytorch_half_pixel", "align_corners",
                                       "asymmetric", "shifted_half_pixel"}));
}

Types Resize::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  return {{resized_shape(inputs[0].shape, options()), dtype}};
}

void Resize::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Resize::backward(const Backward& pass) const {
  if (pass.y().shape().elements() == 0) return {};
  return {invoke<ResizeBackward>({pass.dy()}, options(), pass.x().shape())};
}

void ResizeBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::resize(const Tensor& x, const ResizeOptions& options) {
  return invoke<ops::Resize>({x}, options);
}
