// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <oneapi/dnnl/dnnl_types.h>

#include <string>
#include <vector>

#include "ops/geometry.h"

// oneDNN, in oprt's terms. Everything that depends on its version is behind this header.

namespace oprt::onednn {

/// A float32 array in row-major order, and its part in a primitive.
struct Operand {
  int role;  ///< DNNL_ARG_SRC, DNNL_ARG_WEIGHTS and so on.
  Shape shape;
  const float* values;
};

struct Operands {
  std::vector<Operand> inputs;
  Shape output_shape;
  float* output;
};

// Each runs one primitive to its end, moving operands to and from the layouts that oneDNN chooses.
// It returns false if oneDNN has no implementation, and throws Error for any other failure.

bool run_convolution(const Operands& operands, const ops::Windows& windows);
bool run_pooling(const Operands& operands, dnnl_alg_kind_t algorithm, const ops::Windows& windows);
bool run_batch_normalization(const Operands& operands, float epsilon);
bool run_eltwise(const Operands& operands, dnnl_alg_kind_t algorithm);
bool run_binary(const Operands& operands, dnnl_alg_kind_t algorithm);
bool run_inner_product(const Operands& operands);
bool run_softmax(const Operands& operands, int axis);

/// Of the library that was loaded, such as "2.6.3".
std::string version();

}  // namespace oprt::onednn
