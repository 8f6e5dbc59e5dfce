// SPDX-License-Identifier: Apache-2.0
// Operators that take each element by itself.
#include <cstring>

#include "backends/native/kernels.h"
#include "backends/native/runs.h"
#include "ops/cast.h"
#include "ops/dropout.h"
#include "ops/implied_loss.h"
#include "ops/labels.h"
#include "ops/reshape.h"
#include "ops/unary.h"

namespace oprt::native {
namespace {

template <class Op>
bool copy(const Op& /*op*/, const Call& call) {
  TensorData& given = *call.inputs[0];
  TensorData& result = *call.outputs[0];
  if (given.dtype != DType::float32 || result.dtype != DType::float32) return false;
  if (call.expendable == &given) {
    result.storage.take(given.storage);
    result.storage.modify_host();  // Drops the packed forms, which describe the old shape.
    return true;
  }
  const float* const x = call.input().data();
  const std::span<float> y = call.output();
  parallel_for(std::ssize(y), 1, [&](Index begin, Index end) {
    std::memcpy(&y[begin], x + begin, (end - begin) * sizeof(float));
  });
  return true;
}

OPRT_VECTORISED void drop(const ops::DropoutMask& shared, const float* x, float* y, Index begin,
                          Index end) {
  const ops::DropoutMask mask = shared;
  const auto scale = static_cast<float>(mask.scale);
#pragma omp simd
  for (Index i = begin; i < end; ++i) {
    const float survivor = x[i] * scale;
    y[i] = mask.is_lucky(i) ? survivor : 0;
  }
}

bool dropout(const ops::Dropout& op, const Call& call) {
  const ops::DropoutMask mask = op.mask(call.input_shape());
  if (!call.is_float32() || !mask.fates.is_identity()) return false;
  const float* const x = call.input().data();
  const std::span<float> y = call.output();
  parallel_for(std::ssize(y), 2,
               [&](Index begin, Index end) { drop(mask, x, y.data(), begin, end); });
  return true;
}

OPRT_VECTORISED void take_signs(const float* x, float* y, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] = std::fabs(x[i]) > 0 ? std::copysign(1.F, x[i]) : x[i];
}

bool sign(const ops::Unary& op, const Call& call) {
  if (op.function().kind != ops::Unary::Kind::sign || !call.is_float32()) return false;
  const float* const x = call.input().data();
  const std::span<float> y = call.output();
  parallel_for(std::ssize(y), 1,
               [&](Index begin, Index end) { take_signs(x + begin, &y[begin], end - begin); });
  return true;
}

/// For classes that lie side by side.
bool spread(const ops::SpreadLabelled& op, const Call& call) {
  const ops::AxisSplit g = op.geometry(call);
  if (call.inputs[0]->dtype != DType::float32 || g.inner != 1 || op.ignored()) return false;
  const Reader labels = call.reader(1);
  for (Index i = 0; i < g.outer; ++i) {
    const Index label = labels.integer(i);
    if (label < 0 || label >= g.length || static_cast<double>(label) != labels[i]) return false;
  }
  const float* const x = call.input().data();
  const auto* const base = static_cast<const float*>(call.reader(2).data);
  float* const y = call.output().data();
  const ops::Spread& factors = op.spread();
  parallel_for(g.outer, g.length, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) {
      const Index first = i * g.length;
      const auto elsewhere = static_cast<float>(factors.others != 0 ? factors.others * x[i] : 0);
      if (base) {
        map_run(base + first, {0, 1, elsewhere}, y + first, g.length);
      } else {
        std::fill_n(y + first, g.length, elsewhere);
      }
      const Index own = first + labels.integer(i);
      y[own] = static_cast<float>(factors.own * x[i] + (base ? base[own] : 0));
    }
  });
  return true;
}

}  // namespace

Kernels element_kernels() {
  return {kernel<ops::Cast, copy>(),
          kernel<ops::ImpliedLoss, copy>(),
          kernel<ops::Reshape, copy>(),
          kernel<ops::StopGradient, copy>(),
          kernel<ops::Dropout, dropout>(),
          kernel<ops::Unary, sign>(),
          kernel<ops::SpreadLabelled, spread>()};
}

}  // namespace oprt::native
