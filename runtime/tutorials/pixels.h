// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cstdint>
#include <vector>

#include "oprt/tensor.h"
#include "tutorials/picture.h"

namespace oprt::tutorial {

/// (N, 3, height, width), from 0 to 1. There must be a picture at least, and all of one size.
Tensor to_batch(const std::vector<Picture>& pictures);

/// One sample of `batch`, which has 3 channels, or 1 for grey. Values are clipped to 0 to 1.
Picture picture_of(const Tensor& batch, std::int64_t sample = 0);

}  // namespace oprt::tutorial
