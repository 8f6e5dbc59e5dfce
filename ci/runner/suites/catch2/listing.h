// SPDX-License-Identifier: Apache-2.0
#pragma once

#include "ci/runner/suites/suite_kind.h"

namespace assay::ci {

/// Asks a Catch2 program for its version, and then for the tests that its arguments select.
Listing list_catch2_tests(const Launch& launch);

}  // namespace assay::ci
