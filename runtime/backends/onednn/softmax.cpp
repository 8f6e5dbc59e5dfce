// SPDX-License-Identifier: Apache-2.0
#include "ops/softmax.h"

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {
namespace {

PlanPtr softmax_plan(Pass pass, const ops::SoftmaxAttributes& op, const Call& call) {
  if (!takes_floats(call) || !is_within(*call.inputs[0])) return nullptr;
  const ops::AxisSplit g = op.geometry(call);
  const Shape shape = g.inner == 1 ? Shape{g.outer, g.length} : Shape{g.outer, g.length, g.inner};
  // The quick kernels want the elements of a line side by side.
  return cached(Key("softmax", pass, shape, op.logarithm()),
                [&] { return choose_softmax(pass, channels_last(shape), 1, op.logarithm()); });
}

}  // namespace

bool softmax(const ops::Softmax& op, const Call& call) {
  const PlanPtr plan = softmax_plan(Pass::inference, op, call);
  if (!plan) return false;
  plan->run(
      {plan->read(DNNL_ARG_SRC, *call.inputs[0]), plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool softmax_backward(const ops::SoftmaxBackward& op, const Call& call) {
  const PlanPtr plan = softmax_plan(Pass::backward, op, call);
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_DST, *call.inputs[0]),
             plan->read(DNNL_ARG_DIFF_DST, *call.inputs[1]),
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
