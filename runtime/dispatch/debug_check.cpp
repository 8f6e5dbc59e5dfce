// SPDX-License-Identifier: Apache-2.0
#include "dispatch/debug_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/text.h"
#include "oprt/error.h"

namespace oprt {
namespace {

/// What any result may be off by: its last place, and values that kernels flush to zero.
double least_tolerance(DType dtype, double expected) {
  if (dtype == DType::float16) return 0x1p-10 * std::abs(expected) + 0x1p-24;
  if (!is_floating(dtype)) return 0;
  return 0x1p-23 * std::abs(expected) + 8.0 * std::numeric_limits<float>::min();
}

/// One output of a kernel beside that of the reference.
struct OutputPair {
  Reader actual;
  Reader expected;
  Reader tolerances;

  double tolerance(Index i) const {
    return tolerances[i] + least_tolerance(expected.dtype, expected[i]);
  }

  /// The difference in units of the tolerance, so that more than 1 fails. Never NaN.
  double excess(Index i) const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    if (expected.dtype == DType::int64)
      return actual.integer(i) == expected.integer(i) ? 0 : infinity;
    if (actual[i] == expected[i]) return 0;
    const double allowed = tolerance(i);
    if (!std::isfinite(actual[i]) || !std::isfinite(allowed) || allowed <= 0) return infinity;
    return std::abs(actual[i] - expected[i]) / allowed;
  }
};

std::vector<Index> coordinates(Index offset, const Shape& shape) {
  std::vector<Index> result(shape.rank());
  for (std::size_t axis = shape.rank(); axis-- > 0;) {
    result[axis] = offset % shape[axis];
    offset /= shape[axis];
  }
  return result;
}

Call reference_call(const Call& call) {
  Call result{.inputs = call.inputs, .outputs = {}};
  for (const auto& output : call.outputs) {
    result.outputs.push_back(std::make_shared<TensorData>(output->shape, output->dtype));
    Storage& tolerances =
        result.tolerances.emplace_back(std::make_shared<TensorData>(output->shape, DType::float32))
            ->storage;
    std::memset(tolerances.write_host(), 0, tolerances.bytes());
  }
  return result;
}

void compare(const OutputPair& pair, const Shape& shape, const std::string& backend) {
  Index wrong = 0;
  Index worst = 0;
  double worst_excess = 0;
  for (Index i = 0; i < shape.elements(); ++i) {
    const double excess = pair.excess(i);
    if (excess > 1) ++wrong;
    if (excess > worst_excess) {
      worst = i;
      worst_excess = excess;
    }
  }
  if (wrong == 0) return;
  throw Error(concat(backend, " differs from the reference in ", wrong, " of ", shape.elements(),
                     " elements of output ", shape, "; worst at ", coordinates(worst, shape), ": ",
                     backend, " ", static_cast<float>(pair.actual[worst]), ", reference ",
                     static_cast<float>(pair.expected[worst]), ", tolerance ",
                     static_cast<float>(pair.tolerance(worst))));
}

}  // namespace

void poison_outputs(const Call& call) {
  for (const auto& output : call.outputs) {
    const Writer values = output->writer();
    const double poison = is_floating(output->dtype) ? std::nan("") : 90;
    for (Index i = 0; i < output->shape.elements(); ++i) values.set(i, poison);
  }
}

void compare_with_reference(const Operator& op, const Call& call, Backend backend) {
  const Call reference = reference_call(call);
  op.reference(reference);
  for (std::size_t i = 0; i < call.outputs.size(); ++i) {
    compare({call.outputs[i]->reader(), reference.outputs[i]->reader(),
             reference.tolerances[i]->reader()},
            call.output_shape(i),
            backend == Backend::reference ? "a float32 kernel" : to_string(backend));
  }
}

}  // namespace oprt
