// SPDX-License-Identifier: Apache-2.0
#include "backends/backends.h"
#include "backends/onednn/api.h"
#include "backends/size_guard.h"
#include "ops/activation.h"
#include "ops/add.h"
#include "ops/batch_norm.h"
#include "ops/convolution.h"
#include "ops/fully_connected.h"
#include "ops/pooling.h"
#include "ops/softmax.h"

namespace oprt::onednn {
namespace {

/// The first input and the output of `call`, seen with these shapes.
Operands operands_of(const Call& call, const Shape& input, const Shape& output) {
  return {{{DNNL_ARG_SRC, input, call.input(0).data()}}, output, call.output().data()};
}

void add_weight_and_bias(Operands& operands, const Call& call, const Shape& weight) {
  operands.inputs.push_back({DNNL_ARG_WEIGHTS, weight, call.input(1).data()});
  if (call.inputs.size() > 2) {
    operands.inputs.push_back({DNNL_ARG_BIAS, call.input_shape(2), call.input(2).data()});
  }
}

bool convolution(const ops::Convolution& op, const Call& call) {
  const Shape& weight = call.input_shape(1);
  const auto g = op.geometry(call.input_shape(0), weight);
  if (!fits_32_bits(call) || !fits_32_bits(g)) return false;
  const Shape grouped{g.groups, g.filters / g.groups, weight[1], weight[2], weight[3]};
  Operands operands = operands_of(call, call.input_shape(0), call.output_shape());
  add_weight_and_bias(operands, call, g.groups == 1 ? weight : grouped);
  return run_convolution(operands, g);
}

bool batch_norm(const ops::BatchNorm& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto g = op.geometry(call.input_shape(0));
  const Shape shape{g.outer, g.length, g.inner, 1};
  Operands operands = operands_of(call, shape, shape);
  std::size_t input = 1;
  for (const int role : {DNNL_ARG_SCALE, DNNL_ARG_SHIFT, DNNL_ARG_MEAN, DNNL_ARG_VARIANCE}) {
    operands.inputs.push_back({role, {g.length}, call.input(input++).data()});
  }
  return run_batch_normalization(operands, op.epsilon());
}

bool activation(const ops::Activation& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const Shape flat{call.output_shape().elements()};
  const Operands operands = operands_of(call, flat, flat);
  switch (op.kind()) {
    case ActivationKind::relu:
      return run_eltwise(operands, dnnl_eltwise_relu);
    case ActivationKind::sigmoid:
      return run_eltwise(operands, dnnl_eltwise_logistic);
    case ActivationKind::tanh:
      return run_eltwise(operands, dnnl_eltwise_tanh);
  }
  return false;
}

bool pooling(const ops::Pooling& op, const Call& call) {
  const auto g = op.geometry(call.input_shape(0));
  if (!fits_32_bits(call) || !fits_32_bits(g)) return false;
  const auto average =
      g.count_padding ? dnnl_pooling_avg_include_padding : dnnl_pooling_avg_exclude_padding;
  return run_pooling(operands_of(call, call.input_shape(0), call.output_shape()),
                     g.kind == PoolingKind::max ? dnnl_pooling_max : average, g);
}

bool fully_connected(const ops::FullyConnected& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto g = op.geometry(call.input_shape(0), call.input_shape(1));
  Operands operands = operands_of(call, {g.rows, g.features}, {g.rows, g.hidden});
  add_weight_and_bias(operands, call, call.input_shape(1));
  return run_inner_product(operands);
}

bool add(const ops::Add& /*op*/, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const Shape flat{call.output_shape().elements()};
  Operands operands = operands_of(call, flat, flat);
  operands.inputs.push_back({DNNL_ARG_SRC_1, flat, call.input(1).data()});
  return run_binary(operands, dnnl_binary_add);
}

bool softmax(const ops::Softmax& op, const Call& call) {
  if (!fits_32_bits(call)) return false;
  const auto g = op.geometry(call.input_shape(0));
  const Shape shape{g.outer, g.length, g.inner};
  return run_softmax(operands_of(call, shape, shape), 1);
}

}  // namespace
}  // namespace oprt::onednn

const oprt::KernelSet* oprt::onednn_kernels() {
  static const auto* const set = new KernelSet{
      .backend = Backend::onednn,
      .kernels =
          {
              kernel<ops::Activation, onednn::activation>(),
              kernel<ops::Add, onednn::add>(),
              kernel<ops::BatchNorm, onednn::batch_norm>(),
              kernel<ops::Convolution, onednn::convolution>(),
              kernel<ops::FullyConnected, onednn::fully_connected>(),
              kernel<ops::Pooling, onednn::pooling>(),
              kernel<ops::Softmax, onednn::softmax>(),
          },
      .libraries = {{"onednn", onednn::version()}},
  };
  return set;
}
