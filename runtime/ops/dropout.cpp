// SPDX-License-Identifier: Apache-2.0
#include "ops/dropout.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/autograd.h"
#include "ops/checks.h"
#include "ops/number.h"

namespace oprt::ops {

DropoutMask Dropout::mask(const Shape& shape) const {
  std::vector<Index> lengths(shape.begin(), shape.end());
  for (const Index axis : options_.axes) lengths[resolve_axis(shape, axis)] = 1;
  const double p = options_.p;
  return {.seed = seed_,
          .threshold = static_cast<std::uint64_t>(p * 0x1p32),
          .scale = p < 1 ? 1 / (1 - p) : 0,
          .fates = broadcast_strides(Shape(lengths), shape)};
}

std::string Dropout::attributes() const {
  return concat("p=", options_.p, ", axes=", options_.axes);
}

Types Dropout::infer(const Types& inputs) const {
  require_floating(inputs);
  require_fraction("p", options_.p);
  for (const Index axis : options_.axes) resolve_axis(inputs[0].shape, axis);
  return {inputs[0]};
}

void Dropout::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Dropout::backward(const Backward& pass) const {
  return {invoke<Dropout>({pass.dy()}, options_, seed_)};
}

}  // namespace oprt::ops

oprt::Tensor oprt::dropout(const Tensor& x, Random& random, const DropoutOptions& options) {
  if (options.always || is_training()) return invoke<ops::Dropout>({x}, options, random.bits());
  // What training would refuse is refused here too.
  compose("dropout", {x}, [&] { ops::Dropout(options, 0).infer({{x.shape(), x.dtype()}}); });
  return x;
}
