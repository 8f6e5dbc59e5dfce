// SPDX-License-Identifier: Apache-2.0
#include "backends/onednn/cache.h"
#include "backends/onednn/guards.h"
#include "backends/onednn/kernels.h"
#include "backends/onednn/windows.h"
#include "backends/size_guard.h"

namespace oprt::onednn {
namespace {

/// Adds a value for each channel to images in `format`, where they are.
PlanPtr bias_plan(const FormatPtr& format) {
  return cached(Key("bias", format), [&] {
    std::vector<Index> lengths(format->shape().rank(), 1);
    lengths[1] = format->shape()[1];
    return choose_binary(dnnl_binary_add, format->desc(), row_major(Shape(lengths)),
                         format->desc());
  });
}

}  // namespace

bool convolution(const ops::Convolution& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  if (!takes_floats(call) || !fits_32_bits(g)) return false;
  const PlanPtr plan = cached(Key("convolution", call, g), [&] {
    return choose_convolution(convolution_descs(g, call.inputs.size() > 2), steps_of(g));
  });
  if (!plan) return false;
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             plan->read(DNNL_ARG_WEIGHTS, *call.inputs[1]),
             {DNNL_ARG_BIAS, call.reader(2).data},
             plan->write(DNNL_ARG_DST, *call.outputs[0])});
  return true;
}

bool transposed_convolution(const ops::TransposedConvolution& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  if (!takes_floats(call) || !fits_32_bits(g)) return false;
  const PlanPtr plan = cached(Key("transposed_convolution", call, g), [&] {
    return choose_convolution_backward_data(convolution_descs(g, false), steps_of(g));
  });
  if (!plan) return false;
  const bool has_bias = call.inputs.size() > 2;
  const PlanPtr add = has_bias ? bias_plan(plan->format(DNNL_ARG_DIFF_SRC)) : nullptr;
  if (has_bias && !add) return false;
  const Argument images = plan->write(DNNL_ARG_DIFF_SRC, *call.outputs[0]);
  plan->run({plan->read(DNNL_ARG_DIFF_DST, *call.inputs[0]),
             plan->read(DNNL_ARG_WEIGHTS, *call.inputs[1]), images});
  if (add) {
    add->run({{DNNL_ARG_SRC_0, images.values},
              {DNNL_ARG_SRC_1, call.input(2).data()},
              {DNNL_ARG_DST, images.values}});
  }
  return true;
}

bool convolution_weight_gradient(const ops::ConvolutionWeightGradient& op, const Call& call) {
  const ops::ConvolutionGeometry g = op.geometry(call);
  if (!takes_floats(call) || !fits_32_bits(g)) return false;
  const PlanPtr plan = cached(Key("convolution_weight_gradient", call, g), [&] {
    return choose_convolution_backward_weights(convolution_descs(g, false), steps_of(g));
  });
  if (!plan) return false;
  const Block packed = plan->room_for(DNNL_ARG_DIFF_WEIGHTS);
  plan->run({plan->read(DNNL_ARG_SRC, *call.inputs[0]),
             plan->read(DNNL_ARG_DIFF_DST, *call.inputs[1]),
             {DNNL_ARG_DIFF_WEIGHTS, packed.get()}});
  // Or the optimizer's arithmetic would follow it into a layout that only convolutions are quick
  // in.
  plan->format(DNNL_ARG_DIFF_WEIGHTS)->unpack(packed.get(), call.output().data());
  return true;
}

}  // namespace oprt::onednn
