// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/broadcast.h"
#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {

bool prelu(const ops::Prelu& /*op*/, const Call& call) {
  TensorData& x = *call.inputs[0];
  TensorData& slope = *call.inputs[1];
  if (!takes_floats(call) || !is_within(x) || !is_within(slope)) return false;
  const PlanPtr plan = cached(Key("prelu", call), [&] {
    const std::optional<BroadcastDescs> d = broadcast_descs(x.shape, nullptr, slope.shape);
    return d ? choose_prelu(d->whole, d->part) : nullptr;
  });
  if (!plan || plan->is_reference()) return false;
  plan->run({plan->read(DNNL_ARG_SRC, x), plan->read(DNNL_ARG_WEIGHTS, slope),
             plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
