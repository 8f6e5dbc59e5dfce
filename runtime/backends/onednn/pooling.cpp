// SPDX-License-Identifier: Apache-2.0
#include "ops/pooling.h"

#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/windows.h"
#include "backends/size_guard.h"

namespace oprt::onednn {
namespace {

/// Undefined if oneDNN would understand the geometry differently.
dnnl_alg_kind_t algorithm_of(const ops::PoolingGeometry& g) {
  bool padded = false;
  bool overhangs = false;
  for (int i = 0; i < g.rank; ++i) {
    const ops::Slide& slide = g.axis(i);
    // Such a window can miss the image altogether.
    if (slide.window > 1 && slide.dilation > slide.input) return dnnl_alg_kind_undef;
    padded = padded || slide.padding > 0 || slide.padding_end > 0;
    const Index last = slide.source(slide.output - 1, slide.window - 1);
    overhangs = overhangs || last >= slide.input + slide.padding_end;
  }
  if (g.kind == PoolingKind::max) return dnnl_pooling_max;
  if (!g.count_padding || !padded) return dnnl_pooling_avg_exclude_padding;
  return overhangs ? dnnl_alg_kind_undef : dnnl_pooling_avg_include_padding;
}

/// The passes of one pooling, in the layout of its images.
class PoolingPlans {
 public:
  PoolingPlans(const ops::PoolingAttributes& op, const Call& call)
      : g_(op.geometry(call)),
        algorithm_(fits_32_bits(g_) ? algorithm_of(g_) : dnnl_alg_kind_undef),
        x_(call.inputs[0].get()) {}

  bool is_maximum() const { return algorithm_ == dnnl_pooling_max; }

  PlanPtr forward(Pass pass) const {
    if (algorithm_ == dnnl_alg_kind_undef) return nullptr;
    if (is_maximum() && x_->dtype == DType::float32 && !is_within(*x_)) return nullptr;
    return plan(pass, nullptr);
  }

  PlanPtr backward(Plan& ahead) const { return plan(Pass::backward, ahead.format(DNNL_ARG_DST)); }

 private:
  PlanPtr plan(Pass pass, const FormatPtr& output) const {
    const FormatPtr format = written_format(*x_);
    const DType dtype = x_->dtype;
    return cached(Key("pooling", pass, algorithm_, x_->shape, dtype, g_, format), [&] {
      const Desc source = dtype == DType::float32 ? desc_or_row_major(format, x_->shape)
                                                  : channels_last(x_->shape, dtype);
      const Desc result = output ? output->desc() : any_order(g_.output_shape(g_.channels), dtype);
      return choose_pooling(pass, algorithm_, source, result, steps_of(g_));
    });
  }

  ops::PoolingGeometry g_;
  dnnl_alg_kind_t algorithm_;
  TensorData* x_;
};

}  // namespace

bool pooling(const ops::Pooling& op, const Call& call) {
  if (!takes_floats_or_bytes(call)) return false;
  const PlanPtr plan = PoolingPlans(op, call).forward(Pass::inference);
  if (!plan) return false;
  plan->run(
      {plan->read(DNNL_ARG_SRC, *call.inputs[0]), plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool pooling_backward(const ops::PoolingBackward& op, const Call& call) {
  if (!takes_floats(call)) return false;
  const PoolingPlans plans(op, call);
  const PlanPtr ahead = plans.forward(Pass::training);
  const PlanPtr plan = ahead ? plans.backward(*ahead) : nullptr;
  if (!plan) return false;
  // The forward pass runs again to say where the maxima are.
  const Block winners = ahead->room_for(DNNL_ARG_WORKSPACE);
  if (plans.is_maximum()) {
    ahead->run({ahead->read(DNNL_ARG_SRC, *call.inputs[0]),
                {DNNL_ARG_DST, ahead->room_for(DNNL_ARG_DST).get()},
                {DNNL_ARG_WORKSPACE, winners.get()}});
  }
  plan->run({plan->read(DNNL_ARG_DIFF_DST, *call.inputs[1]),
             {DNNL_ARG_WORKSPACE, winners.get()},
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0])});
  return true;
}

}  // namespace oprt::onednn
