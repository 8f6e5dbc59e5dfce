// SPDX-License-Identifier: Apache-2.0
#include "ops/one_hot.h"

#include "core/text.h"
#include "dispatch/invoke.h"
#include "oprt/ops/index.h"
#include "ops/checks.h"

namespace oprt::ops {

std::string OneHot::attributes() const {
  return concat("classes=", classes_, ", dtype=", dtype_);
}

Types OneHot::infer(const Types& inputs) const {
  require_numeric("the tensor of indices", inputs[0].dtype);
  require_at_least("classes", classes_, 0);
  std::vector<Index> lengths(inputs[0].shape.begin(), inputs[0].shape.end());
  lengths.push_back(classes_);
  return {{Shape(lengths), dtype_}};
}

void OneHot::reference(const Call& call) const {
  run_on_host(*this, call);
}

}  // namespace oprt::ops

oprt::Tensor oprt::one_hot(const Tensor& indices, std::int64_t classes, DType dtype) {
  return invoke<ops::OneHot>({indices}, classes, dtype);
}
