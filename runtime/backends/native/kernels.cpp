// SPDX-License-Identifier: Apache-2.0
#include "backends/native/kernels.h"

#include <algorithm>

namespace oprt::native {

Kernels with_native_kernels(Kernels others) {
  for (const auto family : {correlation_kernels, element_kernels, l2_kernels, lrn_kernels,
                            norm_kernels, patch_kernels, row_kernels, sampling_kernels}) {
    std::ranges::copy(family(), std::back_inserter(others));
  }
  return others;
}

}  // namespace oprt::native
