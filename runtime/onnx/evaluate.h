// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "onnx/description.h"

namespace oprt::onnx {

/// The outputs of a model that has passed validate(), given a tensor for each input. An output may
/// be a handle to an input, to a tensor of the model, or to another output.
std::vector<Tensor> evaluate(const ModelDescription& model, const std::vector<Tensor>& inputs);

}  // namespace oprt::onnx
