// SPDX-License-Identifier: Apache-2.0
// With the usual exponent of 0.75, which needs only square roots.
#include "ops/lrn.h"

#include <algorithm>

#include "backends/native/kernels.h"
#include "backends/native/runs.h"

namespace oprt::native {
namespace {

constexpr Index tile_width = 512;

/// From sums of squares to bases, and their powers.
OPRT_VECTORISED void raise(float k, float weight, float* bases, float* powers, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) {
    bases[i] = k + weight * bases[i];
    const float root = std::sqrt(bases[i]);
    powers[i] = 1 / (root * std::sqrt(root));
  }
}

OPRT_VECTORISED void multiply(const float* a, const float* b, float* y, Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) y[i] = a[i] * b[i];
}

/// In place, from a base to the gradient of its sum of squares, times 2.
OPRT_VECTORISED void differentiate(float factor, const float* x, const float* dx, float* bases,
                                   Index count) {
#pragma omp simd
  for (Index i = 0; i < count; ++i) bases[i] = factor * x[i] * dx[i] / bases[i];
}

/// `count` positions in every channel of one sample. With `dy`, it is the backward pass.
void run_tile(const ops::LrnGeometry& g, const float* x, const float* dy, float* y, Index count,
              float* room) {
  const Index channels = g.split.length;
  const Index step = g.split.inner;
  for (Index c = 0; c < channels; ++c) {
    float* const bases = room + c * count;
    std::fill_n(bases, count, 0.0F);
    for (Index d = std::max<Index>(c - g.below, 0); d <= std::min(c + g.above, channels - 1); ++d) {
      add_products(x + d * step, x + d * step, bases, count);
    }
    raise(static_cast<float>(g.k), static_cast<float>(g.weight), bases, y + c * step, count);
    multiply(y + c * step, (dy ? dy : x) + c * step, y + c * step, count);
    if (dy)
      differentiate(static_cast<float>(-2 * g.weight * g.beta), x + c * step, y + c * step, bases,
                    count);
  }
  for (Index c = 0; c < channels && dy != nullptr; ++c) {
    for (Index d = std::max<Index>(c - g.above, 0); d <= std::min(c + g.below, channels - 1); ++d) {
      add_products(x + c * step, room + d * count, y + c * step, count);
    }
  }
}

template <class Op>
bool normalize(const Op& op, const Call& call) {
  const ops::LrnGeometry g = op.geometry(call);
  if (!call.is_float32() || g.beta != 0.75) return false;
  const float* const x = call.input().data();
  const auto* const dy = static_cast<const float*>(call.reader(1).data);
  float* const y = call.output().data();
  const Index width = std::min(tile_width, g.split.inner);
  const Index tiles = (g.split.inner + width - 1) / width;
  parallel_for(g.split.outer * tiles, 8 * width * g.split.length, [&](Index begin, Index end) {
    const Block room(g.split.length * width * sizeof(float));
    for (Index i = begin; i < end; ++i) {
      const Index position = i % tiles * width;
      const Index first = i / tiles * g.split.length * g.split.inner + position;
      run_tile(g, x + first, dy ? dy + first : nullptr, y + first,
               std::min(width, g.split.inner - position), room.get<float>());
    }
  });
  return true;
}

}  // namespace

Kernels lrn_kernels() {
  return {kernel<ops::Lrn, normalize>(), kernel<ops::LrnBackward, normalize>()};
}

}  // namespace oprt::native
