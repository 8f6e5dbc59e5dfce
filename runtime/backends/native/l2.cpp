// SPDX-License-Identifier: Apache-2.0
#include "backends/native/kernels.h"
#include "backends/native/runs.h"
#include "ops/l2_normalization.h"

namespace oprt::native {
namespace {

/// With a second input, dy, it is the backward pass.
template <class Op>
bool normalize(const Op& op, const Call& call) {
  const ops::AxisSplit g = op.geometry(call.input_shape());
  // The bound keeps each factor within float32.
  if (!call.is_float32() || g.inner != 1 || op.options().epsilon < 1e-18F) return false;
  const float* const x = call.input().data();
  const auto* const dy = static_cast<const float*>(call.reader(1).data);
  float* const y = call.output().data();
  parallel_for(g.outer, 4 * g.length, [&](Index begin, Index end) {
    for (Index i = begin * g.length; i < end * g.length; i += g.length) {
      const double squares = sum_run(x + i, 0, x + i, 0, g.length).products + op.options().epsilon;
      const double scale = 1 / std::sqrt(squares);
      if (!dy) {
        map_run(x + i, {0, static_cast<float>(scale), 0}, y + i, g.length);
        continue;
      }
      const double slope = -sum_run(dy + i, 0, x + i, 0, g.length).products / squares * scale;
      map_run(x + i, {0, static_cast<float>(slope), 0}, dy + i, static_cast<float>(scale), y + i,
              g.length);
    }
  });
  return true;
}

}  // namespace

Kernels l2_kernels() {
  return {kernel<ops::L2Normalization, normalize>(),
          kernel<ops::L2NormalizationBackward, normalize>()};
}

}  // namespace oprt::native
