// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "ops/batch_norm.h"
#include "ops/group_norm.h"
#include "ops/layer_norm.h"

namespace oprt::onednn {
namespace {

constexpr unsigned scale_and_shift = dnnl_use_scale | dnnl_use_shift;

/// The format that `x` was written in, if its channels are those of `split`.
FormatPtr channel_format(TensorData& x, const ops::AxisSplit& split) {
  const bool suits = x.shape.rank() > 2 && x.shape[0] == split.outer && x.shape[1] == split.length;
  return suits ? written_format(x) : nullptr;
}

Shape as_images(const ops::AxisSplit& split) {
  if (split.inner == 1) return {split.outer, split.length};
  return {split.outer, split.length, split.inner, 1};
}

/// Inputs: x, gamma, beta. Outputs: y, mean, variance.
bool measure_and_normalize(const PlanPtr& plan, const Call& call) {
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             {DNNL_ARG_SCALE, call.input(1).data()},
             {DNNL_ARG_SHIFT, call.input(2).data()},
             plan->write(DNNL_ARG_DST, *call.outputs[0]),
             {DNNL_ARG_MEAN, call.output(1).data()},
             {DNNL_ARG_VARIANCE, call.output(2).data()}});
  return true;
}

/// Inputs: x, gamma, mean, variance, dy. Outputs: the gradients of x, gamma and beta.
bool normalize_backward(const PlanPtr& plan, const Call& call) {
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             {DNNL_ARG_SCALE, call.input(1).data()},
             unread_shift(call.input(1)),
             {DNNL_ARG_MEAN, call.input(2).data()},
             {DNNL_ARG_VARIANCE, call.input(3).data()},
             plan->read(DNNL_ARG_DIFF_DST, *call.inputs[4]),
             plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0]),
             {DNNL_ARG_DIFF_SCALE, call.output(1).data()},
             {DNNL_ARG_DIFF_SHIFT, call.output(2).data()}});
  return true;
}

PlanPtr batch_norm_plan(Pass pass, const ops::BatchNormAttributes& op, const Call& call,
                        bool measured) {
  if (!takes_floats(call)) return nullptr;
  const ops::AxisSplit split = op.geometry(call).split;
  const FormatPtr format = channel_format(*call.inputs[0], split);
  if (measured && !format && are_long_planes(split.inner)) return nullptr;
  const Shape shape = as_images(split);
  const unsigned flags = measured ? scale_and_shift : scale_and_shift | dnnl_use_global_stats;
  return cached(Key("batch_norm", pass, shape, format, op.epsilon(), flags), [&] {
    return choose_batch_norm(pass, desc_or_row_major(format, shape), op.epsilon(), flags);
  });
}

PlanPtr layer_norm_plan(Pass pass, const ops::LayerNormAttributes& op, const Call& call) {
  const ops::AxisSplit split = op.geometry(call).split;
  // oneDNN normalises along the last axis only.
  if (!takes_floats(call) || split.inner != 1) return nullptr;
  const Shape shape{split.outer, split.length};
  return cached(Key("layer_norm", pass, shape, op.epsilon()), [&] {
    return choose_layer_norm(pass, row_major(shape), op.epsilon(), scale_and_shift);
  });
}

PlanPtr group_norm_plan(Pass pass, const ops::GroupNormAttributes& op, const Call& call) {
  if (!takes_floats(call)) return nullptr;
  const ops::NormGeometry g = op.geometry(call);
  const FormatPtr format = channel_format(*call.inputs[0], g.split);
  if (!format && are_long_planes(g.split.inner)) return nullptr;
  const Shape shape = as_images(g.split);
  return cached(Key("group_norm", pass, shape, format, g.groups, op.epsilon()), [&] {
    return choose_group_norm(pass, desc_or_row_major(format, shape), g.groups, op.epsilon(),
                             scale_and_shift);
  });
}

}  // namespace

bool batch_norm(const ops::BatchNorm& op, const Call& call) {
  const PlanPtr plan = batch_norm_plan(Pass::inference, op, call, false);
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             {DNNL_ARG_SCALE, call.input(1).data()},
             {DNNL_ARG_SHIFT, call.input(2).data()},
             {DNNL_ARG_MEAN, call.input(3).data()},
             {DNNL_ARG_VARIANCE, call.input(4).data()},
             plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool batch_norm_training(const ops::BatchNormTraining& op, const Call& call) {
  return measure_and_normalize(batch_norm_plan(Pass::training, op, call, true), call);
}

bool batch_norm_backward(const ops::BatchNormBackward& op, const Call& call) {
  return normalize_backward(batch_norm_plan(Pass::backward, op, call, op.training()), call);
}

bool layer_norm(const ops::LayerNorm& op, const Call& call) {
  return measure_and_normalize(layer_norm_plan(Pass::training, op, call), call);
}

bool layer_norm_backward(const ops::LayerNormBackward& op, const Call& call) {
  return normalize_backward(layer_norm_plan(Pass::backward, op, call), call);
}

bool group_norm(const ops::GroupNorm& op, const Call& call) {
  return measure_and_normalize(group_norm_plan(Pass::training, op, call), call);
}

bool group_norm_backward(const ops::GroupNormBackward& op, const Call& call) {
  return normalize_backward(group_norm_plan(Pass::backward, op, call), call);
}

}  // namespace oprt::onednn
