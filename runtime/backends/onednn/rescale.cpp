// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/quantize.h"

namespace oprt::onednn {

bool rescale(const ops::Rescale& op, const Call& call) {
  TensorData& x = *call.inputs[0];
  TensorData& y = *call.outputs[0];
  const float factor = op.factor();
  if (!takes_floats_or_bytes(call) || !std::isfinite(factor)) return false;
  if (x.dtype == DType::float32 && !is_within(x)) return false;
  const FormatPtr format = written_format(x);
  const PlanPtr plan = cached(Key("rescale", call, format, factor), [&] {
    // Integer images are wanted with their channels last.
    if (format) return choose_reorder(format->desc(), channels_last(y.shape, y.dtype), factor);
    const Shape flat{x.shape.elements()};
    return choose_reorder(row_major(flat, x.dtype), row_major(flat, y.dtype), factor);
  });
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_FROM, x), plan->write(DNNL_ARG_TO, y), factor_of(factor)});
  return true;
}

}  // namespace oprt::onednn
