// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <optional>

#include "backends/onednn/versions.h"
#include "ops/unary_function.h"

namespace oprt::onednn {

/// Nothing if oneDNN has no such function.
std::optional<Eltwise> eltwise_of(const ops::UnaryFunction& function);

}  // namespace oprt::onednn
