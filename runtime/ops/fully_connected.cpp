// SPDX-License-Identifier: Apache-2.0
#include "ops/fully_connected.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/broadcast.h"
#include "ops/checks.h"

namespace oprt::ops {
namespace {

Index rows_of(const Shape& y) {
  return Shape(std::span(y.begin(), y.end() - 1)).elements();
}

}  // namespace

MatmulGeometry FullyConnected::geometry(const Call& call) {
  const Shape& weight = call.input_shape(1);
  return {{1, rows_of(call.output_shape()), weight[0], weight[1]}, false, true};
}

std::string FullyConnected::attributes() const {
  return concat("flatten=", options_.flatten);
}

Types FullyConnected::infer(const Types& inputs) const {
  const DType dtype = require_floating(inputs);
  const Shape& x = inputs[0].shape;
  const Shape& weight = inputs[1].shape;
  if (x.rank() == 0) throw Error("the input must have at least one axis");
  if (weight.rank() != 2) {
    throw Error(concat("the weight is ", weight, ", but must be (hidden, features)"));
  }
  const Index* const first_feature = options_.flatten ? x.begin() + 1 : x.end() - 1;
  const Index features = Shape(std::span(first_feature, x.end())).elements();
  if (weight[1] != features) {
    throw Error(concat("weight has ", weight[1], " features, but the input has ", features));
  }
  if (inputs.size() > 2) require_shape("bias", inputs[2].shape, {weight[0]});
  std::vector<Index> lengths(x.begin(), first_feature);
  lengths.push_back(weight[0]);
  return {{Shape(lengths), dtype}};
}

void FullyConnected::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors FullyConnected::backward(const Backward& pass) const {
  const Tensor& weight = pass.inputs[1];
  const Index rows = rows_of(pass.y().shape());
  const Shape dy{rows, weight.shape()[0]};
  Tensors result(pass.inputs.size());
  if (pass.wants(0)) {
    result[0] =
        invoke<Matmul>({pass.dy(), weight}, Factor{dy}, Factor{weight.shape()}, pass.x().shape());
  }
  if (pass.wants(1)) {
    result[1] = invoke<Matmul>({pass.dy(), pass.x()}, Factor{dy, true},
                               Factor{{rows, weight.shape()[1]}}, weight.shape());
  }
  if (pass.wants(2)) result[2] = sum_to(pass.dy(), pass.inputs[2].shape());
  return result;
}

}  // namespace oprt::ops

oprt::Tensor oprt::fully_connected(const Tensor& x, const Tensor& weight, const Tensor& bias,
                                   const FullyConnectedOptions& options) {
  return invoke<ops::FullyConnected>(with_optional({x, weight}, bias), options);
}
