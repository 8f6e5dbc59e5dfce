// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/record/run.h"

namespace assay::ci {

/// Describes this machine, within the limits of its container. GPUs are those that `nvidia-smi`
/// lists and CUDA_VISIBLE_DEVICES lets through.
Machine probe_machine(const Environment& environment);

}  // namespace assay::ci
