// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <functional>
#include <vector>

#include "support/text.h"
#include "support/units.h"

namespace assay::ci {

enum class Cut {
  few,     ///< For a program that is slow to start.
  coarse,  ///< Few processes, so that tests meet as they do in the bare program.
  fine,    ///< For tests that expect a process each: they share one only if there are many.
};

/// Cuts a program's tests into batches, keeping their order, and where it can, each test suite
/// whole. The cuts depend on the names alone, not on the machine or on `-j`.
std::vector<Strings> cut_into_batches(const Strings& tests, Cut cut = Cut::coarse);

using TimeOf = std::function<Duration(const std::string& test)>;

/// Cuts further those batches that would keep one of the `workers` busy while others are idle.
std::vector<Strings> split_slow_batches(std::vector<Strings> batches, int workers,
                                        const TimeOf& time_of);

bool fits_one_batch(const Strings& tests);

}  // namespace assay::ci
