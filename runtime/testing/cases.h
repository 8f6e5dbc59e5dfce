// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "oprt/ops.h"
#include "oprt/random.h"

// Small, valid arguments for operators, drawn at random.

namespace oprt::test {

/// One to four axes, none empty.
Shape random_shape(Random& random);

/// The options give every attribute in full.
struct ConvolutionCase {
  Tensor x;
  Tensor weight;
  Tensor bias;  ///< Sometimes not defined.
  ConvolutionOptions options;
};
ConvolutionCase random_convolution(Random& random);

/// Never global. The options give every attribute in full.
struct PoolingCase {
  Tensor x;
  PoolingOptions options;
};
PoolingCase random_pooling(Random& random);

/// Calls each operator once, on the current back end, and returns how many there are.
int run_every_operator(Random& random);

}  // namespace oprt::test
