// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>

#include "oprt/dtype.h"

// ONNX's numbers for element types (TensorProto.DataType).

namespace oprt::onnx {

/// Throws Unsupported, with its name, for a type that oprt lacks.
DType dtype_of_code(std::int64_t code);

int code_of(DType dtype);

}  // namespace oprt::onnx
