// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "graph/program.h"

namespace oprt::graph {

/// Makes a FusedConvolution of each float32 convolution with constant parameters, and of what alone
/// reads its result: batch norms and other changes of scale and shift for each filter, then a sum
/// with a tensor of the same shape, then an activation.
Program fuse(const Program& program);

}  // namespace oprt::graph
