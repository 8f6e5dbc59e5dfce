// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <string_view>

namespace oprt::tutorial {

/// Prints the loss after each fifth of the steps, which count from 0.
void report_progress(int step, int steps, double loss);

// A tutorial states its result with these. Each prints the value beside its bound, and throws
// if it is on the wrong side, or NaN.
void claim_at_least(std::string_view metric, double value, double bound);
void claim_below(std::string_view metric, double value, double bound);

}  // namespace oprt::tutorial
