// SPDX-License-Identifier: Apache-2.0
#pragma once

namespace oprt::ops {

/// A function of one element, with its parameters.
struct UnaryFunction {
  enum class Kind { identity };

  Kind kind = Kind::identity;
  double alpha = 0;
  double beta = 0;
};

}  // namespace oprt::ops
