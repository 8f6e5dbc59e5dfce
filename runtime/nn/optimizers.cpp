// SPDX-License-Identifier: Apache-2.0
#include "oprt/nn/optimizers.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/error.h"
#include "ops/update.h"

namespace oprt::nn {
namespace {

void require_amount(std::string_view optimizer, std::string_view name, double value) {
  if (value >= 0 && std::isfinite(value)) return;
  throw Error(
      concat(optimizer, ": ", name, " is ", value, ", but must be finite and not negative"));
}

void require_share(std::string_view optimizer, std::string_view name, double value) {
  if (value >= 0 && value < 1) return;
  throw Error(concat(optimizer, ": ", name, " is ", value, ", but must be from 0 to below 1"));
}

Tensor gradient_of(const Gradients& gradients, const Tensor& parameter, std::string_view who) {
  try {
    return gradients[parameter];
  } catch (const Error& error) {
    throw Error(concat(who, ": the tape did not watch it"), error);
  }
}

}  // namespace

Optimizer::Optimizer(const char* name, const Parameters& parameters, int moments, double rate)
    : name_(name) {
  set_rate(rate);
  if (parameters.empty()) throw Error(concat(name, ": there are no parameters"));
  std::set<const TensorData*> seen;
  for (const auto& [key, parameter] : parameters) {
    if (!parameter.defined() || !is_floating(parameter.dtype())) {
      throw Error(concat(name, ": '", key, "' is not a floating tensor"));
    }
    if (!seen.insert(TensorData::of(parameter).get()).second) continue;
    // Moments are rebound and never written, so they can start as one array.
    const DType dtype = ops::moment_type(parameter.dtype());
    const Tensor zeros = moments > 0 ? Tensor::full(parameter.shape(), 0, dtype) : Tensor();
    slots_.push_back({concat(name, ": '", key, "'"), parameter, Tensors(moments, zeros)});
  }
}

Optimizer::~Optimizer() = default;

void Optimizer::set_rate(double rate) {
  require_amount(name_, "rate", rate);
  rate_ = rate;
}

void Optimizer::step(const Gradients& gradients) {
  std::vector<Tensors> calls;
  calls.reserve(slots_.size());
  for (const Slot& slot : slots_) {
    require_writable(slot.name, *TensorData::of(slot.parameter));
    calls.push_back({slot.parameter, gradient_of(gradients, slot.parameter, slot.name)});
    calls.back().insert(calls.back().end(), slot.moments.begin(), slot.moments.end());
  }
  // An error would otherwise stay in the parameters and moments for good.
  for (const Tensors& inputs : calls) inputs[1].wait();
  ++steps_;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    const Tensors outputs = update(calls[i], steps_);
    write_in_place(slots_[i].name, slots_[i].parameter, outputs.front());
    slots_[i].moments.assign(outputs.begin() + 1, outputs.end());
    calls[i].clear();  // So that the old moments go as soon as they are used.
  }
}

Sgd::Sgd(const Parameters& parameters, const SgdOptions& options)
    : Optimizer("Sgd", parameters, options.momentum == 0 ? 0 : 1, options.rate), options_(options) {
  require_share("Sgd", "momentum", options.momentum);
  require_amount("Sgd", "weight_decay", options.weight_decay);
}

Tensors Sgd::update(const Tensors& inputs, Index /*step*/) const {
  SgdOptions now = options_;
  now.rate = rate();
  return invoke_all<ops::SgdUpdate>(inputs, now);
}

Adam::Adam(const Parameters& parameters, const AdamOptions& options)
    : Optimizer("Adam", parameters, 2, options.rate), options_(options) {
  require_share("Adam", "beta1", options.beta1);
  require_share("Adam", "beta2", options.beta2);
  require_amount("Adam", "epsilon", options.epsilon);
  require_amount("Adam", "weight_decay", options.weight_decay);
  if (options.epsilon == 0) throw Error("Adam: epsilon is 0, but must be above that");
}

Tensors Adam::update(const Tensors& inputs, Index step) const {
  AdamOptions now = options_;
  now.rate = rate();
  return invoke_all<ops::AdamUpdate>(inputs, now, step);
}

double one_cycle(Index step, Index steps) {
  if (step < 0 || step >= steps) {
    throw Error(concat("one_cycle: there is no step ", step, " among ", steps));
  }
  const double progress = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  return std::min(progress / 0.2, (1 - progress) / 0.8);
}

}  // namespace oprt::nn
