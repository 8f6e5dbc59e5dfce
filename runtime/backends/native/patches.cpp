// SPDX-License-Identifier: Apache-2.0
#include "ops/patches.h"

#include "backends/native/kernels.h"
#include "backends/native/stretches.h"

namespace oprt::native {
namespace {

bool to_columns(const ops::Im2col& op, const Call& call) {
  if (!call.is_float32()) return false;
  const ops::Windows g = op.geometry(call.input_shape());
  const Index cells = g.taps() * g.output_area();
  const float* const x = call.input().data();
  float* const y = call.output().data();
  parallel_for(g.batch * g.channels, cells, [&](Index begin, Index end) {
    for (Index plane = begin; plane < end; ++plane) {
      gather_windows(g, 1, {0, g.output_area()}, x + plane * g.input_area(), y + plane * cells);
    }
  });
  return true;
}

bool to_images(const ops::Col2im& op, const Call& call) {
  if (!call.is_float32()) return false;
  const ops::Windows g = op.geometry(call.output_shape());
  const Index cells = g.taps() * g.output_area();
  const float* const x = call.input().data();
  float* const y = call.output().data();
  parallel_for(g.batch * g.channels, cells, [&](Index begin, Index end) {
    for (Index plane = begin; plane < end; ++plane) {
      std::fill_n(y + plane * g.input_area(), g.input_area(), 0.0F);
      scatter_windows(g, 1, {0, g.output_area()}, x + plane * cells, y + plane * g.input_area());
    }
  });
  return true;
}

}  // namespace

Kernels patch_kernels() {
  return {kernel<ops::Im2col, to_columns>(), kernel<ops::Col2im, to_images>()};
}

}  // namespace oprt::native
