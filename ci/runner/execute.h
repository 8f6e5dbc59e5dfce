// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <stop_token>

#include "ci/runner/context.h"

namespace assay::ci {

/// Does all the builds and jobs of the context's work list, and sends their events to `sink`. Every
/// job yields results, if only that it did not run. Gives the test patterns that matched nothing.
Strings execute(RunContext& context, EventSink& sink, const std::stop_token& stop);

}  // namespace assay::ci
