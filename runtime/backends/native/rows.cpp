// SPDX-License-Identifier: Apache-2.0
// Embeddings: whole rows taken from a matrix, and their gradients added back.
#include <algorithm>

#include "backends/native/kernels.h"
#include "backends/native/runs.h"
#include "ops/take.h"

namespace oprt::native {
namespace {

bool takes_rows(const Shape& x, Index axis, const Call& call) {
  return call.inputs[0]->dtype == DType::float32 && ops::split_at(x, axis).outer == 1;
}

bool take(const ops::Take& op, const Call& call) {
  if (!takes_rows(call.input_shape(), op.axis(), call)) return false;
  HostRun run(call);
  const ops::Picks picks = op.picks(run, call.input_shape());
  const Index width = picks.from.inner;
  const float* const x = call.input().data();
  float* const y = call.output().data();
  parallel_for(picks.count, width, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i)
      std::copy_n(x + picks.positions[i] * width, width, y + i * width);
  });
  return true;
}

bool take_backward(const ops::TakeBackward& op, const Call& call) {
  if (!takes_rows(call.output_shape(), op.axis(), call)) return false;
  HostRun run(call);
  const ops::Picks picks = op.picks(run, call.output_shape());
  const Index width = picks.from.inner;
  const float* const dy = call.input().data();
  float* const dx = call.output().data();
  // Each task owns some rows of the result, and looks through all the picks for them.
  const Index cost = width * (1 + picks.count / picks.from.length);
  parallel_for(picks.from.length, cost, [&](Index begin, Index end) {
    std::fill(dx + begin * width, dx + end * width, 0);
    for (Index i = 0; i < picks.count; ++i) {
      const Index row = picks.positions[i];
      if (row >= begin && row < end) add_run(dy + i * width, dx + row * width, width);
    }
  });
  return true;
}

}  // namespace

Kernels row_kernels() {
  return {kernel<ops::Take, take>(), kernel<ops::TakeBackward, take_backward>()};
}

}  // namespace oprt::native
