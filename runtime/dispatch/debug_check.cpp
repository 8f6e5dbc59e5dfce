// SPDX-License-Identifier: Apache-2.0
#include "dispatch/debug_check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/tensor_data.h"
#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

using Limits = std::numeric_limits<float>;

/// Kernels may flush results this near to zero.
constexpr double underflow = 8.0 * Limits::min();

/// The difference in units of the tolerance, so that more than 1 fails. Never NaN.
double excess(float actual, float expected, float tolerance) {
  if (actual == expected) return 0;
  if (!std::isfinite(actual) || !std::isfinite(expected) || !std::isfinite(tolerance)) {
    return std::numeric_limits<double>::infinity();
  }
  return std::abs(static_cast<double>(actual) - expected) / (tolerance + underflow);
}

std::vector<std::int64_t> coordinates(std::size_t offset, const Shape& shape) {
  std::vector<std::int64_t> result(shape.rank());
  auto rest = static_cast<std::int64_t>(offset);
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    result[axis] = rest % shape[axis];
    rest /= shape[axis];
  }
  return result;
}

Call with_new_outputs(Call call) {
  for (auto& output : call.outputs) {
    output = std::make_shared<TensorData>(output->shape, output->dtype);
  }
  return call;
}

}  // namespace

void poison_outputs(const Call& call) {
  for (const auto& output : call.outputs) {
    std::ranges::fill(output->write_floats(), Limits::quiet_NaN());
  }
}

void compare_with_reference(const Operator& op, const Call& call, Backend backend) {
  const Call reference = with_new_outputs(call);
  const Call tolerances = with_new_outputs(call);
  op.reference(reference);
  op.tolerance(tolerances);

  for (std::size_t output = 0; output < call.outputs.size(); ++output) {
    const auto actual = call.outputs[output]->read_floats();
    const auto expected = reference.outputs[output]->read_floats();
    const auto tolerance = tolerances.outputs[output]->read_floats();
    std::size_t wrong = 0;
    std::size_t worst = 0;
    double worst_excess = 0;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const double this_excess = excess(actual[i], expected[i], tolerance[i]);
      if (this_excess > 1) ++wrong;
      if (this_excess > worst_excess) {
        worst = i;
        worst_excess = this_excess;
      }
    }
    if (wrong == 0) continue;
    const Shape& shape = call.output_shape(output);
    throw Error(concat(to_string(backend), " differs from the reference in ", wrong, " of ",
                       actual.size(), " elements of output ", shape, "; worst at ",
                       coordinates(worst, shape), ": ", to_string(backend), " ", actual[worst],
                       ", reference ", expected[worst], ", tolerance ", tolerance[worst]));
  }
}

}  // namespace oprt
