// SPDX-License-Identifier: Apache-2.0
#include "ops/boxes.h"

#include "core/text.h"
#include "oprt/error.h"

namespace oprt::ops {

Index count_priors(const Shape& priors) {
  if (priors.rank() == 3 && priors[0] == 1 && priors[2] == 4) return priors[1];
  throw Error(concat("the priors are ", priors, ", but must be (1, priors, 4)"));
}

void require_class_scores(std::string_view name, const Shape& shape, Index priors) {
  if (shape.rank() == 3 && shape[1] >= 2 && shape[2] == priors) return;
  throw Error(concat("the ", name, " are ", shape, ", but must be (N, classes + 1, ", priors,
                     "), with one class at least"));
}

void require_positive_values(std::string_view name, std::span<const float> values) {
  if (values.empty()) throw Error(concat(name, " is empty"));
  for (const float value : values) {
    if (std::isfinite(value) && value > 0) continue;
    throw Error(concat(name, " has ", value, ", but each must be finite and positive"));
  }
}

void require_number(std::string_view name, float value) {
  if (std::isnan(value)) throw Error(concat(name, " is NaN, but must be a number"));
}

}  // namespace oprt::ops
