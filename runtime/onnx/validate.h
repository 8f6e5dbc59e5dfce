// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "onnx/description.h"

namespace oprt::onnx {

constexpr std::int64_t newest_opset = 24;

/// What can be told without inputs. Throws Unsupported for an opset, operator or attribute without
/// an importer, and Error unless each value is defined once, before its uses.
void validate(const ModelDescription& model);

}  // namespace oprt::onnx
