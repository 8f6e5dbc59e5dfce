// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <cudnn.h>

#include <string_view>

namespace oprt::cudnn {

// cuDNN computes output = alpha * result + beta * output, and with beta 0 does not read the output.
inline constexpr float one = 1;
inline constexpr float zero = 0;

/// Throws Error, naming `function`, unless `status` is success.
void check(cudnnStatus_t status, std::string_view function);

/// False if cuDNN does not do this case. Throws Error for any other failure.
bool supported(cudnnStatus_t status, std::string_view function);

/// supported(), and waits for the work on this thread's stream.
bool finish(cudnnStatus_t status, std::string_view function);

/// This thread's, on its stream.
cudnnHandle_t handle();

}  // namespace oprt::cudnn
