// SPDX-License-Identifier: Apache-2.0
#include "backends/cuda/plan.h"

namespace oprt::cuda {

ConvolutionElement plan(const ops::Convolution& op, const Call& call, const Addresses& at) {
  const auto g = op.geometry(call.input_shape(0), call.input_shape(1));
  return {.count = call.output_shape().elements(),
          .g = g,
          .filters = g.filters,
          .groups = g.groups,
          .x = at.inputs[0],
          .weight = at.inputs[1],
          .bias = at.bias(),
          .y = at.output};
}

PoolingElement plan(const ops::Pooling& op, const Call& call, const Addresses& at) {
  const auto g = op.geometry(call.input_shape(0));
  return {call.output_shape().elements(), g, g.kind, g.count_padding, at.inputs[0], at.output};
}

BatchNormElement plan(const ops::BatchNorm& op, const Call& call, const Addresses& at) {
  return {.count = call.output_shape().elements(),
          .g = op.geometry(call.input_shape(0)),
          .epsilon = op.epsilon(),
          .x = at.inputs[0],
          .gamma = at.inputs[1],
          .beta = at.inputs[2],
          .mean = at.inputs[3],
          .variance = at.inputs[4],
          .y = at.output};
}

ActivationElement plan(const ops::Activation& op, const Call& call, const Addresses& at) {
  return {call.output_shape().elements(), op.kind(), at.inputs[0], at.output};
}

AddElement plan(const ops::Add& /*op*/, const Call& call, const Addresses& at) {
  return {call.output_shape().elements(), at.inputs[0], at.inputs[1], at.output};
}

SoftmaxElement plan(const ops::Softmax& op, const Call& call, const Addresses& at) {
  const auto g = op.geometry(call.input_shape(0));
  return {g.outer * g.inner, g, at.inputs[0], at.output};
}

Product plan(const ops::FullyConnected& op, const Call& call, const Addresses& at) {
  const auto g = op.geometry(call.input_shape(0), call.input_shape(1));
  // Read by columns, a row-major matrix is its transpose; so ask for y' = weight * x'.
  return {.start = {g.rows * g.hidden, g.hidden, at.bias(), at.output},
          .m = g.hidden,
          .n = g.rows,
          .k = g.features,
          .a = at.inputs[1],
          .lda = g.features,
          .b = at.inputs[0],
          .ldb = g.features,
          .c = at.output,
          .ldc = g.hidden};
}

}  // namespace oprt::cuda
