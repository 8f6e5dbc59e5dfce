// SPDX-License-Identifier: Apache-2.0
#include "ops/rnn.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/checks.h"
#include "ops/enum_name.h"

namespace oprt::ops {

std::string RnnAttributes::attributes() const {
  return concat("kind=", enum_name(options_.kind, {"relu", "tanh", "lstm", "gru"}),
                " hidden=", options_.hidden, " layers=", options_.layers,
                " bidirectional=", options_.bidirectional);
}

RnnGeometry RnnAttributes::check(const Types& inputs) const {
  require_floating(inputs);
  const RnnGeometry g = RnnGeometry::of(inputs[0].shape, options_);
  require_shape("the parameter vector", inputs[1].shape, {g.parameter_count()});
  if (inputs.size() > forward_inputs()) throw Error("a cell is given, but only an LSTM has one");
  for (std::size_t i = 2; i < inputs.size(); ++i) {
    require_shape(i == 2 ? "state" : "cell", inputs[i].shape, g.state_shape());
  }
  return g;
}

Types Rnn::infer(const Types& inputs) const {
  Types outputs{{check(inputs).output_shape(), inputs[0].dtype}};
  outputs.insert(outputs.end(), inputs.begin() + 2, inputs.end());
  return outputs;
}

void Rnn::reference(const Call& call) const {
  run_on_host(*this, call);
}

Tensors Rnn::backward(const Backward& pass) const {
  Tensors inputs = pass.inputs;
  inputs.insert(inputs.end(), pass.gradients.begin(), pass.gradients.end());
  return invoke_all<RnnBackward>(inputs, options());
}

Types RnnBackward::infer(const Types& inputs) const {
  return {inputs.begin(), inputs.begin() + static_cast<Index>(forward_inputs())};
}

void RnnBackward::reference(const Call& call) const {
  run_on_host(*this, call);
}

Types RnnZeroState::infer(const Types& inputs) const {
  return {{check(inputs).state_shape(), inputs[0].dtype}};
}

void RnnZeroState::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

std::int64_t oprt::rnn_parameter_count(std::int64_t features, const RnnOptions& options) {
  return compose("rnn_parameter_count", {}, [&] {
    ops::require_at_least("features", features, 0);
    return ops::RnnGeometry::of({1, 1, features}, options).parameter_count();
  });
}

oprt::RnnResult oprt::rnn(const Tensor& x, const Tensor& parameters, const Tensor& state,
                          const Tensor& cell, const RnnOptions& options) {
  const auto or_zeros = [&](const Tensor& given) {
    return given.defined() ? given : invoke<ops::RnnZeroState>({x, parameters}, options);
  };
  const bool has_cell = options.kind == RnnKind::lstm;
  const Tensors outputs = invoke_all<ops::Rnn>(
      with_optional({x, parameters, or_zeros(state)}, has_cell ? or_zeros(cell) : cell), options);
  return {outputs[0], outputs[1], has_cell ? outputs[2] : Tensor()};
}
