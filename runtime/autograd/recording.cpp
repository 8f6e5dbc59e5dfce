// SPDX-License-Identifier: Apache-2.0
#include "autograd/recording.h"

#include <algorithm>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "oprt/ops/arithmetic.h"
#include "oprt/ops/shape.h"

namespace oprt {
namespace {

void hold(TensorData& tensor, const char* holder) {
  tensor.marks.held_by = holder;
  ++tensor.marks.holds;
}

void accumulate(Tensor& sum, const Tensor& gradient, const TensorData& of) {
  if (gradient.shape() != of.shape || gradient.dtype() != of.dtype) {
    throw Error(concat("the gradient of ", of.dtype, " ", of.shape, " cannot be ", gradient.dtype(),
                       " ", gradient.shape()));
  }
  sum = sum.defined() ? add(sum, gradient) : gradient;
}

std::string_view public_name(const Operator& op, const Call& call) {
  return call.caller.empty() ? op.name() : call.caller;
}

}  // namespace

Recording::Recording(Tensors watched) : Recorder(true), watched_(std::move(watched)) {
  for (const Tensor& tensor : watched_) tracked_.insert(TensorData::of(tensor).get());
  for (const Tensor& tensor : watched_) hold(*TensorData::of(tensor), nullptr);
}

Recording::~Recording() {
  while (!steps_.empty()) forget_last_step();
  for (const Tensor& tensor : watched_) --TensorData::of(tensor)->marks.holds;
}

void Recording::record(const OperatorPtr& op, const Call& call) {
  const auto is_tracked = [this](const auto& tensor) { return tracked_.contains(tensor.get()); };
  const auto is_differentiable = [](const auto& tensor) { return is_floating(tensor->dtype); };
  if (op->stops_gradient() || std::ranges::none_of(call.inputs, is_tracked) ||
      std::ranges::none_of(call.outputs, is_differentiable)) {
    return;
  }
  steps_.push_back({op, call});
  const char* const name = public_name(*op, call).data();
  for (const auto& input : call.inputs) hold(*input, name);
  for (const auto& output : call.outputs) {
    hold(*output, name);
    if (!is_differentiable(output)) continue;
    output->marks.result_of = name;
    tracked_.insert(output.get());
  }
}

void Recording::forget_last_step() {
  const Call& call = steps_.back().call;
  for (const auto& input : call.inputs) --input->marks.holds;
  for (const auto& output : call.outputs) {
    --output->marks.holds;
    output->marks.result_of = nullptr;
    tracked_.erase(output.get());
  }
  steps_.pop_back();
}

void Recording::run_backwards(const Step& step, Sums& sums) const {
  const Call& call = step.call;
  if (std::ranges::none_of(call.outputs, [&](const auto& y) { return sums.contains(y.get()); })) {
    return;
  }
  Backward pass;
  for (const auto& input : call.inputs) {
    pass.inputs.push_back(TensorData::handle(input));
    pass.wanted.push_back(tracked_.contains(input.get()));
  }
  compose(public_name(*step.op, call), pass.inputs, [&] {
    for (const auto& output : call.outputs) {
      const Tensor& y = pass.outputs.emplace_back(TensorData::handle(output));
      const auto sum = sums.extract(output.get());
      const bool needs_zeros = !sum && is_floating(y.dtype());
      pass.gradients.push_back(sum ? sum.mapped() : Tensor());
      if (needs_zeros) pass.gradients.back() = full_like(y, 0);
    }
    const Tensors gradients = step.op->backward(pass);
    for (std::size_t i = 0; i < gradients.size(); ++i) {
      if (!pass.wants(i) || !gradients[i].defined()) continue;
      accumulate(sums[call.inputs[i].get()], gradients[i], *call.inputs[i]);
    }
  });
}

GradientTable Recording::differentiate(const std::vector<std::pair<Tensor, Tensor>>& outputs) {
  stop();
  Sums sums;
  compose("gradients", {}, [&] {
    for (const auto& [output, gradient] : outputs) {
      const TensorData& data = *TensorData::of(output);
      if (!tracked_.contains(&data)) continue;
      accumulate(sums[&data], gradient.defined() ? gradient : full_like(output, 1), data);
    }
    if (sums.empty()) {
      throw Error("the output was not computed from a watched tensor while the tape recorded");
    }
  });
  // Each step lets go of its tensors as soon as it is done, so memory falls on the way back.
  for (; !steps_.empty(); forget_last_step()) run_backwards(steps_.back(), sums);

  // A backward may hand one tensor on unchanged, but each gradient must be an array of its own.
  std::unordered_set<const TensorData*> seen;
  for (const auto& [output, gradient] : outputs) {
    if (gradient.defined()) seen.insert(TensorData::of(gradient).get());
  }
  GradientTable table{watched_, {}};
  for (const Tensor& tensor : watched_) {
    const TensorData* const key = TensorData::of(tensor).get();
    if (table.gradients.contains(key)) continue;
    Tensor gradient = sums.contains(key) ? sums[key] : full_like(tensor, 0);
    if (!seen.insert(TensorData::of(gradient).get()).second) gradient = stop_gradient(gradient);
    table.gradients[key] = gradient;
  }
  return table;
}

void require_constant(std::string_view writer, const TensorData& operand) {
  const auto* const recording = dynamic_cast<const Recording*>(active_recorder());
  if (!recording || !recording->tracks(operand)) return;
  const char* const maker = operand.marks.result_of;
  throw Error(concat(writer, ": cannot write in place with an array ", operand.shape,
                     " that is being recorded, as ",
                     maker ? concat("the result of ", maker) : "a tape watches it",
                     ": its gradient would be lost; rebind the handle with = instead, or use its "
                     "stop_gradient"));
}

}  // namespace oprt
