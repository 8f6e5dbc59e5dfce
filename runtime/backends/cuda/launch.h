// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cuda_runtime_api.h>

namespace oprt::cuda {

/// Queues `element(i)` on `stream` for each i below `element.count`, which must be positive, and
/// returns the status of the launch. Defined for the types in elements.h.
template <class Element>
cudaError_t launch(const Element& element, cudaStream_t stream);

}  // namespace oprt::cuda
