// SPDX-License-Identifier: Apache-2.0
#include "ops/update.h"

#include "core/text.h"
#include "oprt/error.h"
#include "ops/checks.h"

namespace oprt::ops {

Types Update::infer(const Types& inputs) const {
  const TensorType& parameter = inputs[0];
  const DType wanted = moment_type(require_floating({parameter, inputs[1]}));
  require_shape("the gradient", inputs[1].shape, parameter.shape);
  Types outputs{parameter};
  for (const TensorType& moment : std::span(inputs).subspan(2)) {
    require_shape("a moment", moment.shape, parameter.shape);
    if (moment.dtype != wanted) {
      throw Error(concat("a moment is ", moment.dtype, ", but must be ", wanted));
    }
    outputs.push_back(moment);
  }
  return outputs;
}

std::string SgdUpdate::attributes() const {
  return concat("rate=", options_.rate, " momentum=", options_.momentum,
                " weight_decay=", options_.weight_decay);
}

void SgdUpdate::reference(const Call& call) const {
  run_on_host(*this, call);
}

std::string AdamUpdate::attributes() const {
  return concat("rate=", options_.rate, " beta1=", options_.beta1, " beta2=", options_.beta2,
                " epsilon=", options_.epsilon, " weight_decay=", options_.weight_decay,
                " step=", step_);
}

void AdamUpdate::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops
