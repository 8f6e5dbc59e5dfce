// SPDX-License-Identifier: Apache-2.0
#pragma once

#include <vector>

#include "support/text.h"

namespace assay::ci {

/// Cuts a program's tests into batches, keeping their order, and where it can, each test suite
/// whole. The cuts depend on the names alone, not on the machine or on `-j`, so that a failure
/// which depends on the order of tests shows everywhere or nowhere.
std::vector<Strings> cut_into_batches(const Strings& tests);

bool fits_one_batch(const Strings& tests);

}  // namespace assay::ci
