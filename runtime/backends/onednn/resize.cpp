// SPDX-License-Identifier: Apache-2.0
#include "ops/resize.h"

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {
namespace {

/// Whether enlarging by a whole factor just repeats each pixel.
bool repeats_pixels(const ResizeOptions& o) {
  if (o.coordinates == Coordinates::align_corners) return false;
  if (o.coordinates == Coordinates::asymmetric ||
      o.coordinates == Coordinates::shifted_half_pixel) {
    return o.rounding == NearestRounding::floor;
  }
  return o.rounding == NearestRounding::half_down || o.rounding == NearestRounding::half_up;
}

/// oneDNN's scale is the ratio of the lengths, and its float32 positions break ties otherwise.
bool means_the_same(const ResizeOptions& o, const Shape& x, const Shape& y) {
  constexpr Index longest = 1 << 16;
  const bool nearest = o.interpolation == Interpolation::nearest;
  const std::size_t first_scaled = x.rank() - o.scale.size();
  for (std::size_t axis = 2; axis < x.rank(); ++axis) {
    if (std::max(x[axis], y[axis]) > longest || (nearest && y[axis] % x[axis] != 0)) return false;
    if (o.coordinates == Coordinates::pytorch_half_pixel && y[axis] == 1) return false;
  }
  for (std::size_t axis = first_scaled; axis < x.rank(); ++axis) {
    if (static_cast<double>(x[axis]) * o.scale[axis - first_scaled] !=
        static_cast<double>(y[axis])) {
      return false;
    }
  }
  if (nearest) return repeats_pixels(o);
  return o.interpolation == Interpolation::linear &&
         (o.coordinates == Coordinates::half_pixel ||
          o.coordinates == Coordinates::pytorch_half_pixel);
}

PlanPtr resize_plan(Pass pass, const ResizeOptions& o, const Call& call) {
  const Shape& x = pass == Pass::backward ? call.output_shape() : call.input_shape();
  const Shape& y = pass == Pass::backward ? call.input_shape() : call.output_shape();
  if (!takes_floats(call) || x.rank() < 3 || x.rank() > 5 || x[0] != y[0] || x[1] != y[1] ||
      x == y || !means_the_same(o, x, y) || !is_within(*call.inputs[0])) {
    return nullptr;
  }
  const dnnl_alg_kind_t algorithm =
      o.interpolation == Interpolation::nearest ? dnnl_resampling_nearest : dnnl_resampling_linear;
  return cached(Key("resize", pass, algorithm, x, y), [&] {
    return choose_resampling(pass, algorithm, channels_last(x), channels_last(y));
  });
}

}  // namespace

bool resize(const ops::Resize& op, const Call& call) {
  const PlanPtr plan = resize_plan(Pass::inference, op.options(), call);
  if (!plan) return false;
  plan->run(
      {plan->read(DNNL_ARG_SRC, *call.inputs[0]), plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool resize_backward(const ops::ResizeBackward& op, const Call& call) {
  const PlanPtr plan = resize_plan(Pass::backward, op.options(), call);
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_DIFF_DST, *call.inputs[0]),
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
