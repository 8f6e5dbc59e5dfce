// SPDX-License-Identifier: Apache-2.0
#include "ops/add.h"

#include <algorithm>
#include <functional>

#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops.h"

namespace oprt::ops {

std::vector<Shape> Add::output_shapes(std::span<const Shape> inputs) const {
  if (inputs[0] != inputs[1]) throw Error("the shapes must be equal");
  return {inputs[0]};
}

void Add::reference(const Call& call) const {
  std::ranges::transform(call.input(0), call.input(1), call.output().begin(), std::plus());
}

void Add::tolerance(const Call& call) const {
  std::ranges::fill(call.output(), 0);  // IEEE 754 leaves one addition only one answer.
}

}  // namespace oprt::ops

oprt::Tensor oprt::add(const Tensor& a, const Tensor& b) {
  return invoke<ops::Add>({a, b});
}
