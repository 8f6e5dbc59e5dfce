// SPDX-License-Identifier: Apache-2.0
#include "ops/lrn.h"

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"

namespace oprt::onednn {
namespace {

PlanPtr lrn_plan(Pass pass, const ops::LrnAttributes& op, const Call& call) {
  const LrnOptions& o = op.options();
  // oneDNN centres its window, so has none of even size.
  if (!takes_floats(call) || o.size % 2 == 0 || o.size > INT16_MAX) return nullptr;
  const ops::AxisSplit split = op.geometry(call).split;
  if (split.length == 1 || o.size == 1) return nullptr;  // oneDNN 2.6 crashes on these.
  const Shape shape{split.outer, split.length, split.inner, 1};
  const FormatPtr format = written_format(*call.inputs[0]);
  PlanPtr plan = cached(Key("lrn", pass, shape, format, o.size, o.alpha, o.beta, o.k), [&] {
    return choose_lrn(pass, desc_or_row_major(format, shape), o.size, o.alpha, o.beta, o.k);
  });
  // For the usual exponent, our own kernel is far quicker than oneDNN's plain loop.
  return plan && plan->is_reference() && o.beta == 0.75F ? nullptr : plan;
}

}  // namespace

bool lrn(const ops::Lrn& op, const Call& call) {
  const PlanPtr plan = lrn_plan(Pass::inference, op, call);
  if (!plan) return false;
  plan->run(
      {plan->read(DNNL_ARG_SRC, *call.inputs[0]), plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool lrn_backward(const ops::LrnBackward& op, const Call& call) {
  const PlanPtr ahead = lrn_plan(Pass::training, op, call);
  const PlanPtr plan = lrn_plan(Pass::backward, op, call);
  if (!ahead || !plan) return false;
  TensorData& x = *call.inputs[0];
  const Block workspace = plan->room_for(DNNL_ARG_WORKSPACE);
  if (workspace) {
    ahead->run({ahead->read(DNNL_ARG_SRC, x),
                {DNNL_ARG_DST, ahead->room_for(DNNL_ARG_DST).get()},
                {DNNL_ARG_WORKSPACE, workspace.get()}});
  }
  plan->run({plan->read(DNNL_ARG_SRC, x),
             plan->read(DNNL_ARG_DIFF_DST, *call.inputs[1]),
             {DNNL_ARG_WORKSPACE, workspace.get()},
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
