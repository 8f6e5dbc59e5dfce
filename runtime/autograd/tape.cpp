// SPDX-License-Identifier: Apache-2.0
#include "autograd/recording.h"
#include "core/text.h"
#include "oprt/autograd.h"
#include "oprt/error.h"

namespace oprt {
namespace {

void require_watchable(const Tensor& tensor, std::string_view name) {
  if (!tensor.defined()) throw Error(concat("Tape: ", name, " is not defined"));
  if (!is_floating(tensor.dtype())) {
    throw Error(concat("Tape: ", name, " is ", tensor.dtype(), ", which has no gradient"));
  }
}

Tensors values_of(const Parameters& parameters) {
  Tensors tensors;
  for (const auto& [name, tensor] : parameters) {
    require_watchable(tensor, concat("'", name, "'"));
    tensors.push_back(tensor);
  }
  return tensors;
}

}  // namespace

Tensor Gradients::operator[](const Tensor& watched) const {
  if (table_) {
    const auto found = table_->gradients.find(TensorData::of(watched).get());
    if (found != table_->gradients.end()) return found->second;
  }
  throw Error(concat("gradients: the tape did not watch this tensor ", watched.shape()));
}

Tape::Tape(const std::vector<Tensor>& watched) {
  if (has_training_recorder()) throw Error("Tape: this thread is already recording");
  for (std::size_t i = 0; i < watched.size(); ++i) {
    require_watchable(watched[i], concat("tensor ", i + 1));
  }
  recording_ = std::make_unique<Recording>(watched);
}

Tape::Tape(const Parameters& watched) : Tape(values_of(watched)) {}

Tape::~Tape() = default;

Gradients Tape::gradients(const Tensor& output, const Tensor& output_gradient) {
  return gradients_of({{output, output_gradient}});
}

Gradients Tape::gradients_of(const std::vector<std::pair<Tensor, Tensor>>& outputs) {
  const std::unique_ptr<Recording> recording = std::move(recording_);
  if (!recording) throw Error("gradients: this tape has ended; record again on a new one");
  Gradients result;
  result.table_ = std::make_shared<const GradientTable>(recording->differentiate(outputs));
  return result;
}

}  // namespace oprt
