// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "backends/onednn/versions.h"
#include "ops/convolution.h"

namespace oprt::onednn {

/// The padding after an axis is just what its last window needs.
Steps steps_of(const ops::Windows& windows);

/// With the groups on an axis of their own, if there are several.
Shape weight_shape(const ops::ConvolutionGeometry& g);

/// Of float32, in orders that oneDNN is to choose.
WeightedDescs convolution_descs(const ops::ConvolutionGeometry& g, bool has_bias);

}  // namespace oprt::onednn
