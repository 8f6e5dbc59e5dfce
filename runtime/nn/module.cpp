// SPDX-License-Identifier: Apache-2.0
#include "oprt/nn/module.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::nn {

Tensor Module::parameter(const std::string& name) const {
  const auto found = parameters_.find(name);
  if (found == parameters_.end()) throw Error(concat("Module: there is no parameter '", name, "'"));
  return found->second;
}

Tensor Module::add_trainable(const std::string& name, const Tensor& tensor) {
  trainable_[name] = add_statistic(name, tensor);
  return tensor;
}

Tensor Module::add_statistic(const std::string& name, const Tensor& tensor) {
  if (!tensor.defined()) throw Error(concat("Module: '", name, "' is not defined"));
  if (!parameters_.emplace(name, tensor).second) {
    throw Error(concat("Module: the name '", name, "' is taken"));
  }
  return tensor;
}

void Module::adopt(const std::string& name, const Module& layer) {
  for (const auto& [inner, tensor] : layer.parameters_) {
    const std::string whole = concat(name, ".", inner);
    add_statistic(whole, tensor);
    if (layer.trainable_.contains(inner)) trainable_[whole] = tensor;
  }
}

Sequence::Sequence(std::initializer_list<Step> steps) {
  for (const Step& step : steps) append(step);
}

void Sequence::append(const Step& step) {
  const std::string position = to_text(functions_.size());
  if (!step.function) throw Error(concat("Sequence: step ", position, " is an empty function"));
  add_layer(position, step.tensors);
  functions_.push_back(step.function);
}

Tensor Sequence::operator()(const Tensor& x) const {
  Tensor y = x;
  for (const Function& function : functions_) y = function(y);
  return y;
}

}  // namespace oprt::nn
