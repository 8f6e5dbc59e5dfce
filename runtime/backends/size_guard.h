// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "dispatch/operator.h"
#include "ops/windows.h"

// oneDNN and cuDNN hold sizes in 32 bits in places. Their kernels decline what fails these tests.

namespace oprt {

/// Whether every tensor has fewer than 2^31 bytes.
bool fits_32_bits(const Call& call);

/// Whether a padded image, the window, and the steps are all well within 32 bits.
bool fits_32_bits(const ops::Windows& windows);

}  // namespace oprt
